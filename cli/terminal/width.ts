import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const NARROW = /^[ -~·–…→←×✓✗│├└─━]*$/;
const NO_BREAK = '\u00a0';
const LONGEST_FOLDED = 10_000;

/** The terminal's width. Output to a pipe or a file is never cut, unless COLUMNS asks for it. */
export function terminalWidth(): number {
  return Math.max(40, process.stdout.columns || Number(process.env.COLUMNS) || Infinity);
}

/** In columns: colour takes none, and a Chinese character or an emoji takes two. */
export function widthOf(text: string): number {
  const visible = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  return NARROW.test(visible) ? visible.length : stringWidth(visible);
}

/** Cuts uncoloured text to a width, with … where it was cut. */
export function fit(text: string, width: number): string {
  if (width === Infinity || (text.length <= width * 8 && widthOf(text) <= width)) return text;
  const head = text.slice(0, width * 8);
  if (NARROW.test(head)) return `${head.slice(0, Math.max(0, width - 1))}…`;
  let [kept, used] = ['', 1];
  for (const { segment } of new Intl.Segmenter().segment(head)) {
    if ((used += widthOf(segment)) > width) break;
    kept += segment;
  }
  return `${kept}…`;
}

/**
 * Folds text, which may be coloured, to the terminal's width less a margin. The first line can have a lead in place
 * of the indent.
 */
export function wrap(text: string, indent = '', lead = indent, margin = 0): string {
  const room = (before: string): number => Math.max(12, terminalWidth() - widthOf(before) - margin);
  const width = room(indent);
  // A long lead takes its room from the first line.
  const spacer = width === Infinity ? '' : '_'.repeat(Math.max(0, width - room(lead)));
  const lines = (spacer + text.replaceAll('\t', '  ')).split('\n').flatMap((line) => fold(line, width));
  return lines
    .map((line, index) => (index === 0 ? lead + line.slice(spacer.length) : indent + line).trimEnd())
    .join('\n');
}

function fold(line: string, width: number): string[] {
  if (width === Infinity || widthOf(line) <= width) return [line];
  // The library's time grows with the square of a line's length. The terminal folds what it is given too.
  if (line.length > LONGEST_FOLDED) return [line];
  const words = line.trimStart();
  const margin = line.slice(0, Math.min(line.length - words.length, width / 2));
  return wrapAnsi(withPhrasesBound(words), width - margin.length, { hard: true })
    .split('\n')
    .map((part) => margin + part.replaceAll(NO_BREAK, ' '));
}

/** In a list like `1.2s · 40 tokens`, a line breaks after a dot, and not inside a short phrase. */
function withPhrasesBound(line: string): string {
  if (!line.includes(' · ')) return line;
  const bound = (phrase: string): string => (widthOf(phrase) > 28 ? phrase : phrase.replaceAll(' ', NO_BREAK));
  return line.split(' · ').map(bound).join(`${NO_BREAK}· `);
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}
