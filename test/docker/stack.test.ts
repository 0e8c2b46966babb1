// Runs the Compose file's commands and settings outside Docker, with folders for volumes and the engine for the server.
import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { DATA_SOURCE, PLUGIN_VERSION } from '../../dashboards/render/query.js';
import { Engine } from '../../storage/engine/engine.js';
import { claimPort } from '../../storage/ports.js';
import { temporaryFolder, TestCollector } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';

const CHECKOUT = join(import.meta.dirname, '../..');
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const withDefaults = read(CHECKOUT, 'docker/compose.yaml').replace(/\$\{\w+:-(\w+)\}/g, '$1');
const { services } = parse(withDefaults, { merge: true });
const dockerfile = read(CHECKOUT, 'docker/Dockerfile');

const root = temporaryFolder();
const httpPort = await claimPort('127.0.0.1', 0, '');
const local = (text: unknown) =>
  String(text)
    .replace(/^\/app\b/, CHECKOUT)
    .replace(/^\/stack\b/, `${root}/stack`)
    .replace('clickhouse:8123', `127.0.0.1:${httpPort}`);
const environmentOf = (service: string) =>
  Object.fromEntries(Object.entries(services[service].environment).map(([name, value]) => [name, local(value)]));

const host = /SPANWAKE_HOST=(\S+)/.exec(dockerfile)![1];
const collector = new TestCollector([], join(root, 'data'), { SPANWAKE_HOST: host, ...environmentOf('spanwake') });
const directory = join(root, 'server');
const owner = { username: 'engine', password: 'engine' };
const server = new Engine({ directory, host: '127.0.0.1', httpPort, nativePort: 0, owner, readers: [], readable: [] });

async function run([, ...args]: unknown[]) {
  const env = { ...process.env, SPANWAKE_DATA: collector.data };
  return (await promisify(execFile)(process.execPath, args.map(local), { env })).stdout;
}
const checkHealth = () => run(JSON.parse(/^HEALTHCHECK .* CMD (.*)/m.exec(dockerfile)![1]));

beforeAll(async () => {
  await run(services.setup.entrypoint);
  // The engine starts as `default`, so the file that removes that login is left out.
  mkdirSync(join(directory, 'users.d'), { recursive: true });
  copyFileSync(local('/stack/clickhouse/accounts.xml'), join(directory, 'users.d/accounts.xml'));
  await server.start();
  await collector.start();
});

afterAll(async () => {
  await collector.kill();
  await server.stop();
  rmSync(root, { recursive: true });
});

test('images are pinned, and ports are on loopback', () => {
  for (const { image = ':0.0.0', ports = [] } of Object.values<any>(services)) {
    expect(image).toMatch(/:\d+\.\d+\.\d+/);
    for (const port of ports) expect(port).toMatch(/^127\.0\.0\.1:/);
  }
  expect(services.grafana.environment.GF_PLUGINS_PREINSTALL_SYNC).toBe(`${DATA_SOURCE.type}@${PLUGIN_VERSION}`);
});

test('the key that `start` prints sends and reads, also after another set-up, and nothing works without it', async () => {
  await run(services.setup.entrypoint);
  const printed = await run(services.start.entrypoint);
  expect(printed).toContain('OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318');
  expect(printed).toContain(`password ${read(environmentOf('grafana').GF_SECURITY_ADMIN_PASSWORD__FILE)})`);
  const request = traces([span({ trace: 't', id: 'call', attributes: chat(10, 2) })]);
  expect((await collector.post('/v1/traces', request)).status).toBe(401);
  collector.key = /Bearer%20(\w+)/.exec(printed)![1];
  await collector.send(request);
  expect((await collector.api('/runs')).items).toHaveLength(1);
  expect(await collector.sql('SELECT input_tokens FROM runs')).toEqual([{ input_tokens: 10 }]);
  expect((await collector.api('/dashboards/overview/panels/totals?from=0')).rows[0][0]).toBe(1);
});

test("Grafana's data source reads the views, and can do no more", async () => {
  const grafana = environmentOf('grafana');
  expect(existsSync(grafana.GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH)).toBe(true);
  const [{ jsonData, secureJsonData }] = parse(
    read(grafana.GF_PATHS_PROVISIONING, 'datasources/spanwake.yaml'),
  ).datasources;
  const url = `http://${jsonData.host}:${jsonData.port}/?database=${jsonData.defaultDatabase}&max_execution_time=64`;
  const headers = { authorization: `Basic ${btoa(`${jsonData.username}:${secureJsonData.password}`)}` };
  const ask = async (body: string) => (await fetch(url, { method: 'POST', headers, body })).text();
  expect(await ask('SELECT count() FROM runs')).toBe('1\n');
  expect(await ask('SELECT count() FROM records')).toContain('ACCESS_DENIED');
});

test('the health check passes while the collector runs, and fails once it has stopped', async () => {
  await checkHealth();
  await collector.kill();
  await expect(checkHealth()).rejects.toThrow('No collector is running');
});
