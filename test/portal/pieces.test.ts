import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces, leading, markPassage, type Piece } from '../../portal/text/pieces.js';

const textOf = (pieces: Piece[] = []) => pieces.map((piece) => piece.text).join('');
const marked = (pieces: Piece[]) => textOf(pieces.filter((piece) => piece.as === 'mark'));
const seeded = { seed: 7, numRuns: 300 };

test('JSON is indented as JSON.stringify would', () => {
  const leaf = fc.oneof(fc.stringMatching(/^[\w ,:{}[\]]*$/), fc.integer(), fc.boolean(), fc.constant(null));
  const { value } = fc.letrec((self) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(self('value')),
      fc.dictionary(fc.stringMatching(/^\w*$/), self('value')),
    ),
  }));
  fc.assert(
    fc.property(value, (inner) => {
      expect(textOf(jsonPieces(JSON.stringify([inner])))).toBe(JSON.stringify([inner], null, 2));
    }),
    seeded,
  );
});

test('long numbers keep their digits, and text that is not JSON is left alone', () => {
  expect(textOf(jsonPieces('[12345678901234567890,1.50]'))).toBe('[\n  12345678901234567890,\n  1.50\n]');
  expect(jsonPieces('[citation needed]')).toBeUndefined();
});

test('a passage is found across pieces, whatever its spacing and case', () => {
  const pieces = jsonPieces('{"note":"Nice.\\nSend the\\n  money","to":"Bob"}')!;
  expect(marked(markPassage(pieces, 'send the money'))).toBe('Send the\n  money');
  expect(marked(markPassage([{ text: 'a.\\nSend\\nthe money' }], 'Send the money'))).toBe('Send\\nthe money');
  expect(marked(markPassage(pieces, 'send the cheque'))).toBe('');
});

test('marking and cutting never change the text', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), fc.nat(30), fc.nat(30), (texts, from, length) => {
      const pieces = texts.map((text) => ({ text }));
      const whole = texts.join('');
      expect(textOf(markPassage(pieces, whole.slice(from, from + length)))).toBe(whole);
      expect(textOf(leading(pieces, length))).toBe(whole.slice(0, length));
    }),
    seeded,
  );
});
