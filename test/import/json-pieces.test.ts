import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { JsonSplitter } from '../../receiver/import/json-splitter.js';
import { halve, resourceLists } from '../../receiver/import/otlp-request.js';
import { parseTime } from '../../receiver/import/values.js';

const SEEDED = { seed: 7, numRuns: 200 };
const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' })), {
  maxLength: 5,
});

function split(text: string, chunkBytes = Infinity) {
  const splitter = new JsonSplitter();
  const bytes = Buffer.from(text);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += chunkBytes)
    pieces.push(...splitter.push(bytes.subarray(at, at + chunkBytes)));
  return [...pieces, ...splitter.end()].map((piece) => [
    piece.line,
    'bytes' in piece ? piece.bytes.toString().trim() : piece.problem,
  ]);
}

describe('splitting a stream of JSON', () => {
  it('finds the same objects in any layout, however the chunks fall', () => {
    const layouts: ((values: object[]) => string)[] = [
      (values) => values.map((value) => `${JSON.stringify(value)}\n`).join(''),
      (values) => `\uFEFF${values.map((value) => JSON.stringify(value)).join('\r\n\r\n')}`,
      (values) => values.map((value) => JSON.stringify(value, null, 2)).join('\n'),
      (values) => JSON.stringify(values, null, '\t'),
      (values) => JSON.stringify(values, null, 1).replace(/^ +/gm, ''),
    ];
    const property = fc.property(
      objects,
      fc.constantFrom(...layouts),
      fc.integer({ min: 1, max: 40 }),
      (values, layout, size) => {
        const found = split(layout(values), size).map(([, text]) => JSON.stringify(JSON.parse(text as string)));
        expect(found).toEqual(values.map((value) => JSON.stringify(value)));
      },
    );
    fc.assert(property, SEEDED);
  });

  it('loses only the line that is cut off, wherever the cut falls', () => {
    const line = JSON.stringify({ a: [1, { b: 'x\\"}' }], c: { d: [] } });
    for (let cut = 1; cut < line.length; cut++) {
      for (const after of [0, 1, 3]) {
        expect(split([line, line.slice(0, cut), ...Array(after).fill(line)].join('\n'), 7)).toEqual([
          [1, line],
          [2, 'the JSON is cut off'],
          ...Array.from({ length: after }, (_, index) => [index + 3, line]),
        ]);
      }
    }
  });

  it('passes over lines of other text', () => {
    expect(split('[info] it\'s "on {\n{"a":1}\n')).toEqual([
      [1, 'not a JSON object'],
      [2, '{"a":1}'],
    ]);
  });
});

describe('halving an OTLP request', () => {
  const leaves = (request: Buffer): Buffer[] => halve(request)?.flatMap(leaves) ?? [request];

  it('keeps every span with its resource and scope, and every digit', () => {
    const shapes = fc.array(fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 }), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.property(shapes, (shape) => {
      const resourceSpans = shape.map((scopes, r) => ({
        scopeSpans: scopes.map((count, s) => ({
          spans: Array.from({ length: count }, (_, n) => ({
            name: `${r} ${s} ${n}`,
            startTimeUnixNano: 0,
            events: [{}, {}],
          })),
          scope: { name: `${s}` },
        })),
        resource: { name: `${r}` },
      }));
      const text = JSON.stringify({ resourceSpans }, null, 1).replaceAll(': 0', ': 1798911463037183312');
      const parts = leaves(Buffer.from(text));
      const found = parts.map((part) => {
        expect(part.includes('1798911463037183312')).toBe(true);
        expect(resourceLists(part)).toMatchObject([{ signal: 'traces', records: 1 }]);
        const [{ resource, scopeSpans }] = JSON.parse(part.toString()).resourceSpans;
        expect(scopeSpans[0].spans[0].name.slice(0, 3)).toBe(`${resource.name} ${scopeSpans[0].scope.name}`);
        return scopeSpans[0].spans[0].name;
      });
      expect(found).toEqual(
        resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans.map(({ name }) => name))),
      );
    });
    fc.assert(property, { ...SEEDED, numRuns: 50 });
  });
});

describe('reading a time', () => {
  it.each([
    '2026-08-20T10:00:01.25Z',
    '2026-08-20 10:00:01.250000+00:00',
    '2026-08-20 12:00:01.25+02',
    '2026-08-20 04:30:01.25 -0530',
    '2026-08-20 10:00:01.25',
  ])('reads %s', (text) => expect(parseTime(text)).toBe(Date.UTC(2026, 7, 20, 10, 0, 1, 250)));

  it('does not guess at other forms', () => expect(parseTime('01/02/2026 10:00')).toBeNaN());
});
