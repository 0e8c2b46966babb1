import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toProtobuf } from '../../bench/corpora/otlp.js';
import { attributeValues } from '../../model/attributes.js';
import { Refusal } from '../../model/errors.js';
import type { TraceRecord } from '../../model/record.js';
import { SIGNALS } from '../../model/vocabulary.js';
import { RecordProcessor } from '../../processors/record-processor.js';
import { decode, type Encoding } from '../../receiver/decode.js';
import { encodeRequest } from '../../server/ingest/encode-request.js';
import { chat, log, logs, metrics, nanos, span, T0, traces } from '../support/otlp.js';

const SEED = { seed: 20_270_102 };

function recordsOf(body: Buffer | string, encoding: Encoding = 'json') {
  const records: TraceRecord[] = [];
  decode({ body: Buffer.from(body), encoding }, { emitter() {}, point() {}, record: (record) => records.push(record) });
  return records;
}

const text = fc.string({ unit: 'grapheme' });
const key = fc.string({ unit: 'grapheme', minLength: 1 }).filter((name) => name !== '__proto__');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.string({ unit: 'binary', minLength: 100 }),
    fc.boolean(),
    fc.maxSafeInteger(),
    fc.double({ noNaN: true, noInteger: true, noDefaultInfinity: true }),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

describe('decoding', () => {
  test('any attributes come back as they were sent, from protobuf and from JSON however it is written', () => {
    const escapeAll = (json: string) =>
      json.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    fc.assert(
      fc.property(fc.dictionary(key, value, { noNullPrototype: true }), text, (attributes, name) => {
        const request = traces([span({ trace: 't', id: 's', name, attributes })]);
        const json = JSON.stringify(request);
        const forms = [json, escapeAll(json), `\ufeff${JSON.stringify(request, null, 2).replaceAll('\n', '\r\n')}`];
        for (const [record] of [recordsOf(toProtobuf(request), 'protobuf'), ...forms.map((form) => recordsOf(form))]) {
          expect([record.name, attributeValues(record.attributes)]).toEqual([name, attributes]);
        }
      }),
      SEED,
    );
  });

  test('reads snake_case keys, enum names, and a resource that comes after its spans', () => {
    const [record] = recordsOf(`{"resource_spans": [{
      "scope_spans": [{"spans": [{"trace_id": "${'AB'.repeat(16)}", "span_id": "${'0F'.repeat(8)}", "parent_span_id": "${'0'.repeat(16)}",
        "kind": "SPAN_KIND_CLIENT", "status": {"code": "STATUS_CODE_ERROR"}, "start_time_unix_nano": 1.5e18, "name": null}]}],
      "resource": {"attributes": [{"key": "a", "value": {"int_value": 1}}, {"key": "a", "value": {"bytes_value": "_-8"}}]}}]}`);
    expect(record).toMatchObject({
      traceId: 'ab'.repeat(16),
      spanId: '0f'.repeat(8),
      parentSpanId: '',
      level: 3,
      status: 'error',
    });
    expect(record.startNs).toBe(1_500_000_000_000_000_000n);
    expect(attributeValues(record.emitter.resource)).toEqual({ a: '/+8=' });
  });

  test.each([
    ['base64', 'W47/95gDgQPSabYzgT/GDA==', '7uGbfsPBsXQ='],
    ['a UUID and a 0x prefix', '5b8efff7-9803-8103-d269-b633813fc60c', '0xeee19b7ec3c1b174'],
  ])('reads ids written as %s', (_, traceId, spanId) => {
    const [record] = recordsOf(JSON.stringify(traces([{ ...span({ trace: 't', id: 's' }), traceId, spanId }])));
    expect([record.traceId, record.spanId]).toEqual(['5b8efff798038103d269b633813fc60c', 'eee19b7ec3c1b174']);
  });
});

describe('any bytes give a result or a refusal', () => {
  const attributes = chat(10, 2, { nested: { list: [1.5, true, 'text'] } });
  const point = {
    timeUnixNano: nanos(T0),
    count: 2,
    sum: 3,
    explicitBounds: [1],
    bucketCounts: [1, 1],
    positive: { bucketCounts: [2] },
  };
  const data = { aggregationTemporality: 2, dataPoints: [point] };
  const requests = [
    traces([span({ trace: 't', id: 's', attributes, events: [{ name: 'event', attributes }], error: 'no' })]),
    logs([log({ trace: 't', span: 's', body: attributes, attributes })]),
    metrics([
      { name: 'a', histogram: data },
      { name: 'b', exponentialHistogram: data },
    ]),
  ];
  const processor = new RecordProcessor();
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.uint8Array({ maxLength: 3 })), {
    minLength: 1,
    maxLength: 4,
  });

  test.each(['protobuf', 'json'] as const)('%s, damaged at random', (encoding) => {
    const outcomes = new Set<string>();
    const bodies = requests.map((request) =>
      encoding === 'json' ? Buffer.from(JSON.stringify(request)) : toProtobuf(request),
    );
    fc.assert(
      fc.property(
        fc.constantFrom(...bodies),
        edits,
        fc.constantFrom(undefined, ...SIGNALS),
        (original, changes, signal) => {
          const body = changes.reduce((bytes, [place, removed, added]) => {
            const at = place % (bytes.length + 1);
            return Buffer.concat([
              bytes.subarray(0, at),
              added,
              bytes.subarray(at + (removed === 3 ? added.length : removed)),
            ]);
          }, original);
          try {
            const { receipt } = encodeRequest(
              { body, encoding, signal },
              { tenant: 't', collector: 1, arrival: T0 * 1000 },
              processor,
            );
            outcomes.add(receipt.rejected > 0 ? 'partly accepted' : 'accepted');
          } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            outcomes.add(error.reason);
          }
        },
      ),
      { ...SEED, numRuns: Number(process.env.FUZZ_RUNS ?? 4000) },
    );
    expect([...outcomes].sort()).toEqual(['accepted', 'bad-request', 'partly accepted']);
  });
});
