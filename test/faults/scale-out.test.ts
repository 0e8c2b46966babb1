import { afterAll, beforeAll, expect, test } from 'vitest';
import { VIEWS } from '../../storage/schema/views/index.js';
import { spanwake, TestCollector } from '../support/collector.js';
import { T0 } from '../support/otlp.js';
import { TestServer } from '../support/server.js';
import { eventually, Load } from './load.js';
import { problemsOf } from './processes.js';
import { expectTotals, HOUR, RUNS, spread, startShards } from './spread.js';

const servers = [new TestServer(), new TestServer()];
const [first, second] = servers;
const alone = new TestCollector();
const sharing = [new TestCollector(), new TestCollector()];
const sharded = [new TestCollector(), new TestCollector()];
const collectors = [alone, ...sharing, ...sharded];

async function contentOf(collector: TestCollector) {
  const content: Record<string, string[]> = {};
  for (const { name } of VIEWS.filter((view) => view.name !== 'pipeline')) {
    const rows = await collector.sql(`SELECT DISTINCT * EXCEPT analysed_at FROM ${name}`);
    content[name] = rows.map((row) => JSON.stringify(row)).sort();
  }
  return content;
}

beforeAll(async () => {
  await startShards(servers, sharded);
  alone.args = first.adminArgs('alone');
  for (const collector of sharing) collector.args = second.adminArgs('shared');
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
  await expectTotals(pair[0], 'scored');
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

test('kill -9 of the other shard loses nothing', async () => {
  const [, collector] = sharded;
  const load = new Load(collector, 3);
  load.pauseMs = 300;
  await load.during(async () => {
    for (let round = 0; round < 3; round++) {
      await load.progress();
      first.engine.kill();
      await eventually(async () => expect(await problemsOf(collector)).toContain('ClickHouse is failing'));
      await first.engine.start();
      await eventually(async () => expect(await problemsOf(collector)).toBe(''));
    }
  });
  await load.verify();
  expect(load.failures).toEqual([]);
});
