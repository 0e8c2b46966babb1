import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratch } from '../../import/support.js';
import { spanwake, type TestCollector } from '../../support/collector.js';
import { dashboards, rules } from '../queries.js';

const yamlIn = (folder: string, kind: string) => parse(readFileSync(join(folder, kind, 'spanwake.yaml'), 'utf8'));

async function answer(url: string, username: string, password: string, sql: string) {
  const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}` };
  return (await fetch(url, { method: 'POST', headers, body: sql })).text();
}

export function setUpCases(collector: TestCollector) {
  test('`connect` prints a login that reads the views and no table', async () => {
    const { stdout } = await spanwake(['connect', '--data', collector.data, '--json']);
    const { url, database, username, password } = JSON.parse(stdout);
    const query = (sql: string) => answer(`${url}/?database=${database}`, username, password, sql);
    expect(await query('SELECT count() > 0 FROM runs')).toBe('1\n');
    expect(await query('SELECT count() FROM records')).toContain('ACCESS_DENIED');
  });

  test('`grafana` writes a data source that reaches the embedded engine, the dashboards and the alerts', async () => {
    const folder = scratch();
    expect((await spanwake(['grafana', folder, '--data', collector.data])).code).toBe(0);
    const [{ jsonData, secureJsonData }] = yamlIn(folder, 'datasources').datasources;
    const url = `http://${jsonData.host}:${jsonData.port}/?database=${jsonData.defaultDatabase}`;
    const sql = `SELECT count() > 0 FROM ${jsonData.traces.defaultTable}`;
    expect(await answer(url, jsonData.username, secureJsonData.password, sql)).toBe('1\n');
    expect(statSync(join(folder, 'datasources/spanwake.yaml')).mode & 0o007).toBe(0);
    expect(readdirSync(yamlIn(folder, 'dashboards').providers[0].options.path)).toHaveLength(dashboards.length);
    expect(yamlIn(folder, 'alerting').groups[0].rules).toEqual(rules);
  });

  test("for a server, `grafana` writes the reader's login and never the collector's", async () => {
    const folder = scratch();
    const server = ['grafana', folder, '--clickhouse', 'https://owner:secret@localhost:8443'];
    expect((await spanwake(server)).stderr).toContain('--sql-user');
    await spanwake([...server, '--sql-user', 'viewer', '--sql-password', 'pa$s', '--mounted-at', '/etc/provisioning']);
    expect(yamlIn(folder, 'datasources').datasources).toMatchObject([
      { jsonData: { port: 8443, secure: true, username: 'viewer' }, secureJsonData: { password: 'pa$$s' } },
    ]);
    expect(yamlIn(folder, 'dashboards').providers[0].options.path).toBe('/etc/provisioning/dashboards/spanwake');
  });
}
