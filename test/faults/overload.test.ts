import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test } from 'vitest';
import { toProtobuf } from '../../bench/corpora/otlp.js';
import { Sender } from '../../bench/load.js';
import { TestCollector } from '../support/collector.js';
import { traces } from '../support/otlp.js';
import { eventually, numberedSpan, SPANS_IN_RUN } from './load.js';
import { childrenOf, peakMegabytes } from './processes.js';

/** Four senders that never pause are all that a collector can take. */
const SENDERS = 10 * 4;
const FLOOD_MS = 20_000;

let collector: TestCollector;
afterEach(() => collector.dispose());

/** Makes copies of one request, cheaply enough to flood with. Each copy's trace ids begin with its number. */
function copier(runs: number, textBytes: number) {
  const text = () => randomBytes(textBytes / 2).toString('hex');
  const spans = Array.from({ length: runs * SPANS_IN_RUN }, (_, number) => numberedSpan(number, text()));
  const body = toProtobuf(traces(spans));
  let from = 0;
  const places = spans.map(({ traceId }) => (from = body.indexOf(traceId, from + 1, 'hex')));
  return (number: number) => {
    const copy = Buffer.from(body);
    for (const place of places) copy.writeUInt32BE(number, place);
    return copy;
  };
}

test.each([
  ['small spans over HTTP', 'protobuf', 73, 0],
  ['4 kB spans over HTTP', 'protobuf', 73, 4000],
  ['4 kB spans over gRPC', 'grpc', 73, 4000],
  ['16 MB requests over HTTP', 'protobuf', 73, 36_000],
  ['16 MB requests over gRPC', 'grpc', 73, 36_000],
] as const)('ten times the load, as %s, takes under 1 GB', async (name, transport, runs, textBytes) => {
  collector = await new TestCollector(['--max-spool-mib', '512']).start();
  const copy = copier(runs, textBytes);
  await collector.send(copy(0));
  let sent = 1;
  let flooding = true;
  const senders = Array.from({ length: SENDERS }, async () => {
    const sender = new Sender({ http: collector.url, grpc: collector.grpcUrl }, transport);
    while (flooding) await sender.send(copy(sent++));
    sender.close();
  });
  await sleep(FLOOD_MS);
  flooding = false;
  await Promise.all(senders);

  // A flush would wait for every score too.
  await eventually(async () => expect((await collector.api('/status')).spoolBytes).toBe(0));
  const [own, model] = [collector.process.pid!, ...childrenOf(collector, 'scorer-process')].map(peakMegabytes);
  console.log(`${name}: ${sent} requests; peak ${Math.round(own)} MB, and ${Math.round(model)} MB for the model`);
  expect(own + model).toBeLessThan(1000);
  const stored = await collector.sql(`SELECT
    (SELECT count() FROM spans) AS spans,
    (SELECT count() FROM run_totals WHERE span_count = ${SPANS_IN_RUN}) AS runs`);
  expect(stored).toEqual([{ spans: sent * runs * SPANS_IN_RUN, runs: sent * runs }]);
});
