import { afterAll, beforeAll, expect, test } from 'vitest';
import { VIEWS } from '../../storage/schema/views/index.js';
import { spanwake, TestCollector } from '../support/collector.js';
import { agent, chat, log, logs, metrics, nanos, span, T0, tool, traces } from '../support/otlp.js';
import { TestServer } from '../support/server.js';

const servers = [new TestServer(), new TestServer()];
const [first, second] = servers;
const alone = new TestCollector();
const sharing = [new TestCollector(), new TestCollector()];
const sharded = [new TestCollector(), new TestCollector()];
const collectors = [alone, ...sharing, ...sharded];
const RUNS = 12;
const HOUR = 3_600_000;

const message = (role: string, content: string) => JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);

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
async function spread(over: TestCollector[]) {
  const isEarly = (index: number) => index % 5 < 2;
  for (const early of [true, false]) {
    const share = (turn: number) => requests.filter((_, i) => isEarly(i) === early && i % over.length === turn);
    await Promise.all(over.map((collector, turn) => collector.send(...share(turn))));
  }
  // A sender that missed its acknowledgement tries the other collector.
  await over[over.length - 1].send(requests[0], counterRequests[0]);
}

async function contentOf(collector: TestCollector) {
  const content: Record<string, string[]> = {};
  for (const { name } of VIEWS.filter((view) => view.name !== 'pipeline')) {
    const rows = await collector.sql(`SELECT DISTINCT * EXCEPT analysed_at FROM ${name}`);
    content[name] = rows.map((row) => JSON.stringify(row)).sort();
  }
  return content;
}

beforeAll(async () => {
  const { stdout: script } = await spanwake(['schema', '--database', 'sharded', '--cluster', 'pair']);
  await TestServer.join('pair', servers);
  for (const server of servers) server.addAccounts(script);
  await Promise.all(servers.map(({ engine }) => engine.start()));
  const cluster = ['--cluster', 'pair', '--cluster-nodes', JSON.stringify(servers.map(({ engine }) => engine.url))];
  alone.args = first.adminArgs('alone');
  for (const collector of sharing) collector.args = second.adminArgs('shared');
  sharded.forEach((collector, i) => (collector.args = [...servers[i].accountArgs('sharded'), ...cluster]));
  await Promise.all(collectors.map((collector) => collector.start()));
  await Promise.all([[alone], sharing, sharded].map(spread));
});

afterAll(async () => {
  await Promise.all(collectors.map((collector) => collector.dispose()));
  await Promise.all(servers.map((server) => server.dispose()));
});

test.each([
  ['one server', sharing],
  ['two shards', sharded],
])('two collectors over %s show the same in every view as one', async (_, pair) => {
  const expected = await contentOf(alone);
  for (const collector of pair) expect(await contentOf(collector)).toEqual(expected);
  const totals = await pair[0].sql(`SELECT
    (SELECT count() FROM spans) AS spans,
    (SELECT count() FROM runs WHERE span_count = 4 AND drift_state = 'scored') AS whole,
    (SELECT count() FROM runs) AS runs,
    (SELECT count() FROM events) AS events,
    (SELECT sum(value) FROM metrics) AS orders`);
  expect(totals).toEqual([{ spans: 4 * RUNS, whole: RUNS, runs: RUNS, events: 2 * RUNS, orders: 4 * 15 }]);
});

test('each shard holds a part of every large table', async () => {
  for (const table of ['records', 'links', 'metric_points', 'run_rows', 'run_drift']) {
    for (const server of servers)
      expect([table, await server.rows('sharded', `SELECT 1 FROM ${table}_local LIMIT 1`)]).toEqual([
        table,
        [{ 1: 1 }],
      ]);
  }
});

test('lists, runs and every panel read the same from shards', async () => {
  const paths = ['/runs', '/runs?agent=clerk&drifted=false', '/sessions', '/audit?agent=clerk', '/runs/run-3'];
  for (const { id, panels } of await alone.api('/dashboards')) {
    if (id === 'pipeline') continue;
    for (const panel of panels)
      paths.push(`/dashboards/${id}/panels/${panel.id}?from=${T0 - 2 * HOUR}&to=${T0 + HOUR}`);
  }
  // Sums of costs differ in their last digits with the order of the rows.
  const read = async (collector: TestCollector, path: string) =>
    JSON.stringify(await collector.api(path), (key, value) =>
      /^analysed/.test(key) ? undefined : typeof value === 'number' ? Number(value.toPrecision(10)) : value,
    );
  for (const path of paths) expect([path, await read(sharded[0], path)]).toEqual([path, await read(alone, path)]);
});

test('forget erases from every shard', async () => {
  for (let run = 0; run < 2; run++) {
    const { code, stderr } = await spanwake(['forget', '--run', `run-${run}`, '--yes', '--data', sharded[0].data]);
    expect([code, stderr]).toEqual([0, '']);
  }
  expect(await sharded[1].sql('SELECT count() AS n FROM spans')).toEqual([{ n: 4 * (RUNS - 2) }]);
  expect(await sharded[1].sql('SELECT count() AS n FROM runs')).toEqual([{ n: RUNS - 2 }]);
});

test('a new retention period reaches every shard', async () => {
  await sharded[0].kill();
  sharded[0].args.push('--retention-days', '1');
  await (await sharded[0].start()).flush();
  expect(await sharded[1].sql('SELECT count() AS n FROM spans')).toEqual([{ n: 0 }]);
  // Each series keeps its last point, which the next increase is measured from.
  const points = await first.rows('sharded', "SELECT value FROM metric_points FINAL WHERE name = 'orders'");
  expect(points).toEqual(Array(4).fill({ value: 4 }));
});

test.each([
  ['a sharded database without --cluster', () => first.adminArgs('sharded'), 'was made with --cluster pair'],
  ['an unknown cluster', () => [...first.adminArgs('other'), '--cluster', 'none'], 'has no cluster "none"'],
  [
    'servers whose HTTP ports it cannot tell',
    () => [...first.adminArgs('other'), '--cluster', 'pair'],
    '--cluster-nodes',
  ],
])('serve refuses %s', async (_, args, message) => {
  const refused = new TestCollector(args());
  await expect(refused.start()).rejects.toThrow(message);
  await refused.dispose();
});
