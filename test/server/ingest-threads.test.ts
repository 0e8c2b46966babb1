import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { batchesOf, takeRequests } from '../../bench/corpora/corpus.js';
import { TestCollector } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';

const model = { id: 'house-1', match: { equals: 'house-1' }, prices: { input_mtok: 2, output_mtok: 10 } };
const registry = createServer((_, response) =>
  response.end(JSON.stringify([{ id: 'house', name: 'House', api_pattern: 'house', models: [model] }])),
);
const collector = new TestCollector(['--drift', 'false', '--ingest-threads', '2', '--update-prices']);
const padding = 'Enough words to be handed to another thread. '.repeat(2000);

beforeAll(async () => {
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  collector.args.push('--prices-url', `http://127.0.0.1:${(registry.address() as AddressInfo).port}`);
  await collector.start();
});
afterAll(() => collector.dispose().finally(() => registry.close()));

test('large requests that arrive together are each stored whole', async () => {
  const requests = [false, true].flatMap((json) => takeRequests(batchesOf('prose', Number(json)), 2000, json));
  await Promise.all(requests.map(({ body }) => collector.send(body[0] === 0x7b ? String(body) : body)));
  const spans = requests.reduce((sum, request) => sum + request.spans, 0);
  expect(await collector.sql('SELECT count() AS spans FROM spans')).toEqual([{ spans }]);
  expect(await collector.sql('SELECT sum(span_count) AS spans FROM runs')).toEqual([{ spans }]);
});

test('a thread masks, rejects and refuses as the main one does', async () => {
  const good = span({ trace: 't', id: 'masked', attributes: { authorization: 'Bearer abc', padding } });
  const reply = await collector.post('/v1/traces', traces([good, { ...good, spanId: '' }]));
  expect(await reply.json()).toMatchObject({ partialSuccess: { rejectedSpans: '1' } });
  await collector.flush();
  expect(await collector.sql("SELECT attributes['authorization'] AS sent FROM spans WHERE name = 'masked'")).toEqual([
    { sent: '[REDACTED]' },
  ]);

  const cut = await collector.post('/v1/traces', JSON.stringify(traces([good])).slice(0, -9));
  expect([cut.status, await cut.text()]).toEqual([400, expect.stringContaining('not valid JSON')]);
});

test('fetched prices reach every thread', async () => {
  await expect.poll(async () => (await collector.api('/status')).prices.source).toBe('fetched');
  const call = (id: string, more: object) =>
    traces([
      span({
        trace: id,
        id,
        attributes: chat(1e6, 1e5, { 'gen_ai.provider.name': 'house', 'gen_ai.request.model': 'house-1', ...more }),
      }),
    ]);
  await collector.send(call('small', {}), call('large', { padding }));
  expect(await collector.sql("SELECT cost_usd FROM model_calls WHERE model = 'house-1'")).toEqual([
    { cost_usd: 3 },
    { cost_usd: 3 },
  ]);
});
