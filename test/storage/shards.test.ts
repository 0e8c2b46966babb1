// The quick part of test/faults/scale-out.test.ts.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NO_DRIFT } from '../faults/scenarios.js';
import { expectTotals, spread, startShards } from '../faults/spread.js';
import { TestCollector } from '../support/collector.js';
import { TestServer } from '../support/server.js';

const servers = [new TestServer(), new TestServer()];
const collectors = servers.map(() => new TestCollector([...NO_DRIFT]));

beforeAll(async () => {
  await startShards(servers, collectors);
  await Promise.all(collectors.map((collector) => collector.start()));
  await spread(collectors);
});

afterAll(async () => {
  await Promise.all(collectors.map((collector) => collector.dispose()));
  await Promise.all(servers.map((server) => server.dispose()));
});

test('runs and counters that are spread over two collectors and two shards come out whole', async () => {
  for (const collector of collectors) await expectTotals(collector, 'pending');
});

test('each shard holds a part of every large table', async () => {
  for (const table of ['records', 'links', 'metric_points', 'run_rows']) {
    for (const server of servers)
      expect([table, await server.rows('sharded', `SELECT 1 FROM ${table}_local LIMIT 1`)]).toEqual([
        table,
        [{ 1: 1 }],
      ]);
  }
});
