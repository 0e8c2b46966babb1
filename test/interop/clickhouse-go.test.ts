import { join } from 'node:path';
import { expect, it } from 'vitest';
import { READER_LOGIN } from '../../storage/schema/script.js';
import { VIEWS } from '../../storage/schema/views/index.js';
import { ask, expand } from '../dashboards/plugin.js';
import { alerts, DEMO, targets, variables } from '../dashboards/queries.js';
import { useCollector } from '../support/collector.js';
import { run } from './python.js';

const collector = useCollector();

it(
  "clickhouse-go, the driver of Grafana's plugin, reads every query's result and every view",
  { timeout: 600_000 },
  async () => {
    const { traces, metrics } = DEMO.samples();
    await collector.send(traces, metrics);
    const [{ run_id }] = await collector.sql('SELECT run_id FROM runs ORDER BY issues DESC, run_id LIMIT 1');
    const grafanas = [...targets, ...Object.values(alerts)].map(({ sql }) => sql).concat(Object.values(variables));
    const queries = [
      ...grafanas.map((sql) => expand(sql, { ...DEMO.view, variables: { run_id } })),
      ...VIEWS.map(({ name }) => `SELECT * FROM ${name} WHERE ${name === 'pipeline' ? 'false' : 'true'} LIMIT 20`),
    ];

    const running = run('go', ['run', '.'], { cwd: join(import.meta.dirname, 'clickhouse-go') });
    const login = { database: 'spanwake', username: READER_LOGIN, password: collector.readerPassword };
    running.child.stdin!.end(JSON.stringify({ address: new URL(collector.sqlUrl).host, ...login, queries }));
    const results = JSON.parse((await running).stdout);

    expect(results).toHaveLength(queries.length);
    for (const [index, sql] of queries.entries()) {
      const { types, rows } = await ask(collector, sql);
      const columns = Object.keys(types).map(() => expect.any(String));
      expect(results[index], sql).toEqual({ types: columns, rows: rows.length });
    }
  },
);
