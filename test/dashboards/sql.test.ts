// Every panel, variable and alert, on one real ClickHouse. Each case keeps its data in a time range of its own.
import { describe, expect, test } from 'vitest';
import { useCollector } from '../support/collector.js';
import { alertCases } from './cases/alerts.js';
import { demoCases } from './cases/demo.js';
import { filterCases } from './cases/filters.js';
import { setUpCases } from './cases/set-up.js';
import { swarmkitCases } from './cases/swarmkit.js';
import { ask, expand } from './plugin.js';
import { DEMO, targets, variables } from './queries.js';
import { draw, sumOf } from './shapes.js';

const collector = useCollector();

test('on an empty database, a figure is zero or unknown and nothing else has rows', async () => {
  const drawn = await draw(collector, DEMO.view);
  for (const { name, panel } of targets) {
    if (panel.kind === 'stat') expect(Object.values(drawn[name][0]).filter(Boolean), name).toEqual([]);
    else expect(drawn[name], name).toEqual([]);
  }
  expect(drawn['overview/cost']).toEqual([{ cost_usd: null }]);
  expect(drawn['overview/totals']).toMatchObject([{ runs: 0, error_rate: null, p95_ms: null }]);
  for (const sql of Object.values(variables)) expect((await ask(collector, expand(sql, DEMO.view))).rows).toEqual([]);
});

describe('alerts', () => alertCases(collector));
describe('the demo data', () => demoCases(collector));
describe('variables', () => filterCases(collector));
describe('recordings of SwarmKit', () => swarmkitCases(collector));
describe('commands', () => setUpCases(collector));

test("the Pipeline dashboard shows the collector's own reports", async () => {
  const { accepted } = await collector.api('/status');
  const pipeline = () => draw(collector, { from: Date.now() - 3_600_000, to: Date.now() }, /^pipeline\/(?!rejects)/);
  const reported = async () => sumOf((await pipeline())['pipeline/collectors'], (row) => row.accepted);
  await expect.poll(reported, { timeout: 90_000, interval: 1000 }).toBeGreaterThan(0);
  expect(await reported()).toBeLessThanOrEqual(sumOf(Object.values<number>(accepted), (count) => count));
  for (const [name, rows] of Object.entries(await pipeline())) expect(rows.length, name).toBeGreaterThan(0);
});
