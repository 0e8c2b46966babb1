import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { boundedJson, LONGEST_REPLY } from '../../cli/mcp/bounded.js';
import { table } from '../../cli/terminal/table.js';
import { harmless, harmlessJson } from '../../cli/terminal/text.js';
import { widthOf, wrap } from '../../cli/terminal/width.js';
import { parseTime } from '../../model/api/filters.js';
import { formatCost, formatCount, formatDuration } from '../../model/format.js';

const SEEDED = { seed: 5, numRuns: 100 };
const PIECES = ['a', 'word ', ' ', ' · ', '\n', '\t', '\r', '\u001b[2J', '\u009b', '日本', '😀', 'e\u0301'];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 80, size: 'max' });
const widest = (lines: string) => Math.max(...lines.split('\n').map(widthOf));

afterEach(() => vi.unstubAllEnvs());

test('a table of any text fits, with a line a row and nothing that a terminal acts on', () => {
  vi.stubEnv('COLUMNS', '50');
  const columns = [0, 1, 2].map((index) => ({ title: 'T', least: 8, cell: (row: string[]) => `x${row[index]}` }));
  const fits = (rows: string[][]) => {
    const drawn = table(columns, rows);
    expect(widest(drawn)).toBeLessThanOrEqual(50);
    expect(drawn.split('\n')).toHaveLength(rows.length + 1);
    expect(harmless(drawn)).toBe(drawn);
  };
  fc.assert(fc.property(fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 4 }), fits), SEEDED);
});

test('folded text fits, and loses only white space', () => {
  vi.stubEnv('COLUMNS', '40');
  const ink = (value: string) => value.replace(/\s/g, '').normalize();
  const fits = (given: string) => {
    const folded = wrap(harmless(given), '  ', 'a long lead: ');
    expect(widest(folded)).toBeLessThanOrEqual(40);
    expect(ink(folded)).toBe(ink(`a long lead: ${harmless(given)}`));
  };
  fc.assert(fc.property(text, fits), SEEDED);
});

test('harmless JSON means the same', () => {
  fc.assert(
    fc.property(text, (given) => JSON.parse(harmlessJson(JSON.stringify(given))) === given),
    SEEDED,
  );
});

test('a bounded reply is JSON that fits, whatever made it large', () => {
  const keys = Object.fromEntries(Array.from({ length: 9000 }, (_, index) => [`"${index}`, '\0']));
  for (const value of ['"'.repeat(1e6), Array(1e4).fill({ text: 'x'.repeat(100) }), keys]) {
    expect(boundedJson(value).length).toBeLessThanOrEqual(LONGEST_REPLY);
    expect(JSON.stringify(JSON.parse(boundedJson(value)))).toMatch(/cut|left out/);
  }
});

test('figures round into the next unit, and unknown is not zero', () => {
  expect([0.4, 999.6, 59_960, 3_599_600, 90_000_000].map(formatDuration)).toEqual([
    '0.4ms',
    '1.0s',
    '1m 00s',
    '1h 00m',
    '1d 01h',
  ]);
  expect([undefined, 0, 9999, 999_960].map(formatCount)).toEqual(['–', '0', '9,999', '1.0M']);
  expect([undefined, 0, 1e-8, 0.000036, 1234.5].map((usd) => formatCost(usd))).toEqual([
    '–',
    '$0.00',
    '<$0.000001',
    '$0.000036',
    '$1,234.50',
  ]);
});

test('a time is an age, a zoned time or a local one', () => {
  expect(parseTime('1.5h', 10_000_000)).toBe(4_600_000);
  expect(parseTime('2026-06-01T12:00+02:00')).toBe(Date.UTC(2026, 5, 1, 10));
  expect(parseTime('2026-06-01')).toBe(new Date(2026, 5, 1).getTime());
  for (const wrong of ['yesterday', '15', '2026-13-01', '2026-02-30'])
    expect(() => parseTime(wrong)).toThrow('is not a time');
});
