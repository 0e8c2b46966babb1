import { join } from 'node:path';
import { expect, it } from 'vitest';
import { READER_LOGIN } from '../../storage/schema/script.js';
import { VIEWS } from '../../storage/schema/views/index.js';
import { ask, expand } from '../dashboards/plugin.js';
import { alerts, DEMO, targets, variables } from '../dashboards/queries.js';
import { useCollector } from '../support/collector.js';
import { run } from './python.js';

const collector = useCollector();

// The driver meets a column's type only in a result with rows, so every panel is given some.
async function fill() {
  await collector.post('/v1/traces', 'not OTLP');
  const { traces, metrics } = DEMO.samples();
  await collector.send(traces, metrics);
  const refusals = () => collector.sql("SELECT 1 FROM pipeline WHERE name = 'spanwake.refused'");
  await expect.poll(refusals, { timeout: 90_000, interval: 1000 }).not.toEqual([]);
}

it("clickhouse-go, the driver of Grafana's plugin, reads every query and view", { timeout: 600_000 }, async () => {
  await fill();
  const [{ run_id, reported }] = await collector.sql(`
    SELECT run_id, (SELECT toUnixTimestamp64Milli(max(time)) FROM pipeline) AS reported
    FROM runs WHERE drifted AND run_id IN (SELECT run_id FROM decisions) LIMIT 1`);
  const view = { from: DEMO.view.from, to: reported, variables: { run_id } };
  const panels = [...targets.map(({ sql }) => sql), ...Object.values(variables)];
  const queries = [
    ...[...panels, ...Object.values(alerts).map(({ sql }) => sql)].map((sql) => expand(sql, view)),
    ...VIEWS.map(({ name }) => `SELECT * FROM ${name} LIMIT 3`),
  ];

  const running = run('go', ['run', '.'], { cwd: join(import.meta.dirname, 'clickhouse-go') });
  const login = { database: 'spanwake', username: READER_LOGIN, password: collector.readerPassword };
  running.child.stdin!.end(JSON.stringify({ address: new URL(collector.sqlUrl).host, ...login, queries }));
  const results = JSON.parse((await running).stdout);

  for (const [index, sql] of queries.entries()) {
    const { rows } = await ask(collector, sql);
    expect(results[index], sql).toEqual({ rows: rows.length });
    if (index < panels.length) expect(rows.length, sql).toBeGreaterThan(0);
  }
});
