import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Client, credentials, status, type ServiceError } from '@grpc/grpc-js';
import { describe, expect, test } from 'vitest';
import { toProtobuf } from '../../bench/corpora/otlp.js';
import { useCollector } from '../support/collector.js';
import { chat, keyValues, log, logs, nanos, span, T0, traceId, traces } from '../support/otlp.js';
import { hasSampleData, samplePath } from '../support/sample-data.js';

const collector = useCollector(['--drift', 'false']);

const spansOf = (trace: string, columns = 'name') =>
  collector.sql(`SELECT ${columns} FROM spans WHERE trace_id = '${traceId(trace)}' ORDER BY name`);

function overGrpc(body: Buffer) {
  const client = new Client(new URL(collector.grpcUrl).host, credentials.createInsecure());
  const same = (bytes: Buffer) => bytes;
  return new Promise<{ error: ServiceError | null; reply?: Buffer }>((resolve) =>
    client.makeUnaryRequest(
      '/opentelemetry.proto.collector.trace.v1.TraceService/Export',
      same,
      same,
      body,
      (error, reply) => {
        client.close();
        resolve({ error, reply });
      },
    ),
  );
}

describe('replies', () => {
  test("use the request's encoding, bare, for success and failure alike", async () => {
    const good = traces([span({ trace: 'replies', id: 'a' })]);
    const replies = [
      await collector.post('/v1/traces', good, { 'content-type': 'Application/JSON; charset=utf-8' }),
      await collector.post('/v1/traces', toProtobuf(good)),
      await collector.post('/v1/traces', '{"resourceSpans": [{]}'),
      await collector.post('/v1/traces', Buffer.from([0x0a, 0x7f, 1])),
    ];
    expect(replies.map((reply) => `${reply.status} ${reply.headers.get('content-type')}`)).toEqual([
      '200 application/json',
      '200 application/x-protobuf',
      '400 application/json',
      '400 application/x-protobuf',
    ]);
    const bodies = await Promise.all(replies.map((reply) => reply.text()));
    expect(bodies.slice(0, 2)).toEqual(['{}', '']);
    expect(JSON.parse(bodies[2])).toEqual({
      code: 3,
      message: expect.stringContaining('expected a key in double quotes at byte 20'),
    });
    expect(bodies[3]).toContain('runs past the end');
  });

  test('an empty request succeeds', async () => {
    for (const body of ['', '{}', '{"resourceSpans":[],"somethingNew":{"a":[1]}}', Buffer.alloc(0)]) {
      expect((await collector.post('/v1/traces', body)).status).toBe(200);
    }
  });

  test('name a wrong method, type or compression', async () => {
    const method = await collector.fetch('/v1/traces');
    expect([method.status, method.headers.get('allow')]).toEqual([405, 'POST']);
    expect((await collector.post('/v1/logs', '{}', { 'content-type': 'text/plain' })).status).toBe(415);
    expect((await collector.post('/v1/logs', '{}', { 'content-encoding': 'br' })).status).toBe(415);
  });

  test('a gzip stream that is cut off is a 400', async () => {
    const reply = await collector.post('/v1/traces', gzipSync(randomBytes(5000)).subarray(0, 900), {
      'content-encoding': 'gzip',
    });
    expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('not valid gzip')]);
  });

  test('gRPC gives INVALID_ARGUMENT for bad bytes, and partial success for a bad span', async () => {
    expect((await overGrpc(Buffer.from([0x0a, 0x7f, 1]))).error?.code).toBe(status.INVALID_ARGUMENT);
    const { reply } = await overGrpc(toProtobuf(traces([{ ...span({ trace: 'grpc', id: 'a' }), spanId: '00' }])));
    expect(reply?.toString()).toContain('1 rejected because its span id');
  });
});

describe('limits', () => {
  test('64 MiB counts after decompression', async () => {
    const reply = await collector.post('/v1/traces', gzipSync(Buffer.alloc(65 * 2 ** 20), { level: 1 }), {
      'content-encoding': 'gzip',
    });
    expect([reply.status, await reply.text()]).toEqual([413, expect.stringContaining('over 64 MiB')]);
    expect((await overGrpc(Buffer.alloc(65 * 2 ** 20))).error?.code).toBe(status.RESOURCE_EXHAUSTED);
  });

  test('64 levels of nesting are kept, and 65 refused', async () => {
    const nested = (levels: number): unknown => (levels === 0 ? 'core' : { in: nested(levels - 1) });
    const request = (levels: number) =>
      traces([span({ trace: 'deep', id: 'a', attributes: { deep: nested(levels) } })]);
    for (const body of [request(65), toProtobuf(request(65)), `{"resourceSpans":${'[{"x":'.repeat(1e5)}`]) {
      const reply = await collector.post('/v1/traces', body);
      expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('more than 64 levels')]);
    }
    await collector.send(request(64));
    expect(await spansOf('deep', "attributes['deep'] AS deep")).toEqual([{ deep: JSON.stringify(nested(64)) }]);
  });

  test('a 6 MB image is cut with a mark, and the text and spans beside it survive, over both transports', async () => {
    const parts = [
      { type: 'text', content: 'What is this?' },
      { type: 'blob', mime_type: 'image/png', content: randomBytes(4_500_000).toString('base64') },
    ];
    const request = (trace: string) =>
      toProtobuf(
        traces([
          ...Array.from({ length: 100 }, (_, index) => span({ trace, id: `small ${index}` })),
          span({
            trace,
            id: 'big',
            attributes: { 'gen_ai.input.messages': JSON.stringify([{ role: 'user', parts }]) },
          }),
        ]),
      );
    expect((await overGrpc(request('image over grpc'))).error).toBeNull();
    await collector.send(request('image over http'));
    for (const trace of ['image over grpc', 'image over http']) {
      const rows = await spansOf(trace, "attributes['gen_ai.input.messages'] AS messages");
      expect(rows).toHaveLength(101);
      expect(JSON.parse(rows[0].messages)[0].parts.map((part: any) => part.content)).toEqual([
        'What is this?',
        '[6000000 characters of base64 removed]',
      ]);
    }
  });
});

describe('bad records', () => {
  test('are rejected alone, with their reasons', async () => {
    const good = span({ trace: 'mixed', id: 'good' });
    const reply = await collector.post(
      '/v1/traces',
      traces([
        good,
        { ...good, traceId: '', spanId: '', startTimeUnixNano: '18446744073709551615' },
        { ...span({ trace: 'mixed', id: 'future' }), startTimeUnixNano: '9223372036854775809' },
        { ...span({ trace: 'mixed', id: 'typo' }), attributes: 'none' },
        span({ trace: 'mixed', id: 'ends early', ms: -5 }),
      ]),
    );
    const { partialSuccess } = (await reply.json()) as any;
    expect(partialSuccess.rejectedSpans).toBe('3');
    expect(partialSuccess.errorMessage).toMatch(
      /trace id is not 16 bytes.*after the year 2105.*"attributes" is not an array/,
    );
    await collector.flush();
    expect(await spansOf('mixed', 'name, duration_ms')).toEqual([
      { name: 'ends early', duration_ms: 0 },
      { name: 'good', duration_ms: 10 },
    ]);
  });

  test('64-bit numbers keep every digit, as strings or as numbers', async () => {
    const attributes = keyValues(chat(25, 1, { big: 1 }));
    const json = JSON.stringify(
      traces([{ ...span({ trace: 'digits', id: 'a' }), attributes, startTimeUnixNano: 'START' }]),
    )
      .replace('"START"', '1780308000123456789')
      .replace('"intValue":"25"', '"intValue":25')
      .replace('"big","value":{"intValue":"1"}', '"big","value":{"intValue":-9223372036854775807}');
    await collector.send(json);
    expect(
      await spansOf('digits', "toString(toUnixTimestamp64Nano(start_time)) AS ns, attributes['big'] AS big"),
    ).toEqual([{ ns: '1780308000123456789', big: '-9223372036854775807' }]);
    expect(await collector.sql(`SELECT input_tokens FROM runs WHERE run_id = '${traceId('digits')}'`)).toEqual([
      { input_tokens: 25 },
    ]);
  });

  test('a token count that is not a number is unknown', async () => {
    const withCount = (id: string, value: object) => {
      const call = span({ trace: 'nan', id, attributes: chat(undefined, 5) });
      return { ...call, attributes: [...call.attributes, { key: 'gen_ai.usage.input_tokens', value }] };
    };
    await collector.send(
      traces([
        withCount('a', { doubleValue: null }),
        withCount('b', { doubleValue: 'NaN' }),
        withCount('c', { intValue: 'NaN' }),
      ]),
      toProtobuf(traces([withCount('d', { doubleValue: NaN }), withCount('e', { intValue: 7 })])),
    );
    const query = `SELECT model_calls, input_tokens, output_tokens, isFinite(cost_usd) AS finite FROM runs WHERE run_id = '${traceId('nan')}'`;
    expect(await collector.sql(query)).toEqual([{ model_calls: 5, input_tokens: 7, output_tokens: 25, finite: 1 }]);
  });

  test('NUL, half a surrogate pair and bytes that are not UTF-8 are stored as valid text', async () => {
    const odd = (id: string, text: string) =>
      traces([span({ trace: 'text', id, name: `${id} ${text}`, attributes: { [`key${text}`]: text } })]);
    const broken = toProtobuf(odd('c', '<??>'));
    for (let at; (at = broken.indexOf('??')) >= 0;) broken.set([0xc3, 0x28], at);
    await collector.send(odd('a', '<\0>'), odd('b', '<\ud83d>'), broken);
    expect(await spansOf('text', 'name, attributes, isValidUTF8(concat(name, toString(attributes))) AS valid')).toEqual(
      [
        { name: 'a <\0>', attributes: { 'key<\ufffd>': '<\0>' }, valid: 1 },
        { name: 'b <\ufffd>', attributes: { 'key<\ufffd>': '<\ufffd>' }, valid: 1 },
        { name: 'c <\ufffd(>', attributes: { 'key<\ufffd(>': '<\ufffd(>' }, valid: 1 },
      ],
    );
  });

  test('records spread over more months than one insert may touch are stored, and their runs with them', async () => {
    const months = Array.from({ length: 102 }, (_, month) => -month * 31 * 86_400_000);
    await collector.send(
      traces(
        months.map((at) => span({ trace: `old ${at}`, id: 'call', at, attributes: chat(1, 1) })),
        { 'service.name': 'old' },
      ),
    );
    expect(
      await collector.sql("SELECT count() AS runs, sum(span_count) AS spans FROM runs WHERE service = 'old'"),
    ).toEqual([{ runs: 102, spans: 102 }]);
  });
});

describe('log records', () => {
  test('a resent record is stored once, and equal records in one request are all kept', async () => {
    const request = logs([log({ body: 'tick' }), log({ body: 'tick' }), log({ body: 'tock' })], {
      'service.name': 'clock',
    });
    await collector.send(request, toProtobuf(request));
    await collector.send(request);
    expect(await collector.sql("SELECT body FROM events WHERE service = 'clock' ORDER BY body")).toEqual(
      ['tick', 'tick', 'tock'].map((body) => ({ body })),
    );
  });

  test('with no time, a record takes its observed time, then its arrival', async () => {
    await collector.send(
      logs([{ eventName: 'observed', observedTimeUnixNano: nanos(T0) }, { eventName: 'timeless' }], {
        'service.name': 'late',
      }),
    );
    const rows = await collector.sql(
      "SELECT toUnixTimestamp64Milli(time) AS ms FROM events WHERE service = 'late' ORDER BY name",
    );
    expect(rows[0].ms).toBe(T0);
    expect(rows[1].ms).toBeGreaterThan(T0);
  });
});

test.skipIf(!hasSampleData)("the specification's examples are stored", async () => {
  await collector.send(
    ...['trace', 'metrics', 'logs', 'events'].map((name) =>
      readFileSync(samplePath('otlp-examples', `${name}.json`), 'utf8'),
    ),
  );
  const count = (view: string) => `(SELECT count() FROM ${view} WHERE service = 'my.service') AS ${view}_rows`;
  expect(await collector.sql(`SELECT ${['spans', 'metrics', 'events'].map(count)}`)).toEqual([
    { spans_rows: 1, metrics_rows: 4, events_rows: 2 },
  ]);
});
