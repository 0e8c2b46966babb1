import { expect } from 'vitest';
import { spanwake, type TestCollector } from '../support/collector.js';
import { agent, chat, log, logs, metrics, nanos, span, T0, tool, traces } from '../support/otlp.js';
import { TestServer } from '../support/server.js';
import { message } from './load.js';

export const RUNS = 12;
export const HOUR = 3_600_000;

/** Each run has two traces, joined by a run id. Its root comes last, and moves the run to an earlier hour. */
const runRequests = Array.from({ length: RUNS }, (_, run) => {
  const id = { 'spanwake.run_id': `run-${run}` };
  const text = {
    'gen_ai.input.messages': message('user', `Where is order ${run}?`),
    'gen_ai.output.messages': message('assistant', `Order ${run} has left the warehouse.`),
  };
  const [trace, other] = [`main ${run}`, `helper ${run}`];
  return [
    traces([span({ trace, id: 'call', parent: 'root', at: 5 + run, attributes: chat(100 + run, 7) })]),
    traces([
      span({ trace, id: 'tool', parent: 'root', at: 20 + run, attributes: tool('look_up'), error: 'not found' }),
    ]),
    traces([span({ trace: other, id: 'help', at: 30 + run, attributes: chat(50, run, id) })]),
    logs([log({ trace, span: 'root', at: 8, body: 'working' }), log({ at: run, body: 'in no trace' })]),
    traces([
      span({ trace, id: 'root', at: run - HOUR, ms: HOUR + 50 + run, attributes: agent('clerk', { ...id, ...text }) }),
    ]),
  ];
}).flat();

/** A cumulative counter that is reset once. */
const counterRequests = [3, 5, 11, 2, 4].map((total, minute) => {
  const dataPoints = ['a', 'b', 'c', 'd'].map((series) => ({
    attributes: [{ key: 'series', value: { stringValue: series } }],
    startTimeUnixNano: nanos(T0),
    timeUnixNano: nanos(T0 + (minute + 1) * 60_000),
    asInt: total,
  }));
  return metrics([{ name: 'orders', sum: { aggregationTemporality: 2, isMonotonic: true, dataPoints } }]);
});
const requests = [...runRequests, ...counterRequests];

/** In turns, with a flush half way through each run, so that a partial analysis has to be replaced. */
export async function spread(over: TestCollector[]) {
  const isEarly = (index: number) => index % 5 < 2;
  for (const early of [true, false]) {
    const share = (turn: number) => requests.filter((_, i) => isEarly(i) === early && i % over.length === turn);
    await Promise.all(over.map((collector, turn) => collector.send(...share(turn))));
  }
  // A sender that missed its acknowledgement tries the other collector.
  await over[over.length - 1].send(requests[0], counterRequests[0]);
}

export async function expectTotals(collector: TestCollector, driftState: string) {
  const totals = await collector.sql(`SELECT
    (SELECT count() FROM spans) AS spans,
    (SELECT count() FROM runs WHERE span_count = 4 AND drift_state = '${driftState}') AS whole,
    (SELECT count() FROM runs) AS runs,
    (SELECT count() FROM events) AS events,
    (SELECT sum(value) FROM metrics) AS orders`);
  expect(totals).toEqual([{ spans: 4 * RUNS, whole: RUNS, runs: RUNS, events: 2 * RUNS, orders: 4 * 15 }]);
}

/** Starts the servers as shards, and points a collector at each, with the accounts of `spanwake schema`. */
export async function startShards(servers: TestServer[], collectors: TestCollector[]) {
  const { stdout: script } = await spanwake(['schema', '--database', 'sharded', '--cluster', 'pair']);
  await TestServer.join('pair', servers);
  for (const server of servers) server.addAccounts(script);
  await Promise.all(servers.map(({ engine }) => engine.start()));
  const cluster = ['--cluster', 'pair', '--cluster-nodes', JSON.stringify(servers.map(({ engine }) => engine.url))];
  collectors.forEach(({ args }, index) => args.push(...servers[index].accountArgs('sharded'), ...cluster));
}
