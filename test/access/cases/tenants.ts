import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import type { NewKey } from '../../../model/access.js';
import { FILTERS } from '../../../model/dashboard.js';
import { nativeAttributes } from '../../../model/native-attributes.js';
import { TENANT_TABLES } from '../../../storage/erase.js';
import { VIEWS } from '../../../storage/schema/views/index.js';
import { CLI, TestCollector } from '../../support/collector.js';
import { agent, chat, keyValues, log, logs, metrics, nanos } from '../../support/otlp.js';
import { span, spanId, T0, tool, traceId, traces } from '../../support/otlp.js';
import { asOwner, ownerPassword } from '../../support/owner.js';
import { addKey, bearer, call, directSql } from '../support.js';

/** A run with a row in every view. Its ids are the same for each tenant, and all its words are the tenant's own. */
function everything(word: string, tokens: number, trace = 'same') {
  const resource = { 'service.name': word, 'deployment.environment.name': word };
  const about = { runId: trace, sessionId: trace, userId: word, goal: `Sell ${word}.`, answer: `I sold ${word}.` };
  const decisions = [{ kind: 'policy', verdict: 'deny', policy: word, reason: word }];
  const point = { timeUnixNano: nanos(T0), asInt: tokens, attributes: keyValues({ word }) };
  const called = { trace, parent: 'root' };
  const spans = [
    span({ trace, id: 'root', attributes: agent(word, { ...nativeAttributes(about), 'tenant.id': 'claimed' }) }),
    span({ ...called, id: 'call', attributes: chat(tokens, 1, { 'gen_ai.request.model': word }) }),
    span({ ...called, id: 'deny', attributes: tool(word, nativeAttributes({ decisions })) }),
    span({ ...called, id: 'fail', error: word, attributes: tool(word), events: [{ name: word }] }),
  ];
  return [
    traces(spans, resource),
    logs([log({ trace, span: 'root', name: word, body: word })], resource),
    metrics([{ name: word, gauge: { dataPoints: [point] } }], resource),
  ];
}

const THEIRS = /plums|globex/;

export function tenantCases(collector: TestCollector) {
  let acme: NewKey;
  let globex: NewKey;
  const as = (key: NewKey, path: string, body?: string) =>
    call(collector.url + path, { headers: bearer(key.key), body });
  const send = async (key: NewKey, requests: object[]) => {
    for (const request of requests) expect((await as(key, '/', JSON.stringify(request))).status).toBe(200);
    await collector.flush();
  };
  beforeAll(async () => {
    acme = await addKey(collector, '--tenant', 'acme');
    globex = await addKey(collector, '--tenant', 'globex');
    await send(acme, everything('apples', 10));
    await send(globex, [...everything('plums', 700), ...everything('plums', 700, 'theirs')]);
  });

  test('the key decides the tenant, and equal ids in two tenants stay apart', async () => {
    expect(await collector.sql("SELECT tenant, name, input_tokens FROM runs WHERE run_id = 'same' ORDER BY 1")).toEqual(
      [
        { tenant: 'acme', name: 'apples', input_tokens: 10 },
        { tenant: 'globex', name: 'plums', input_tokens: 700 },
      ],
    );
  });

  test("every read gives the tenant's own, and nothing of another's", async () => {
    const period = `from=${T0 - 1000}&to=${T0 + 60_000}`;
    const ofRun = ['', '/log', '/prompts', '/export', '/why', `/steps/${spanId('call')}`];
    const paths = [
      ...['/runs', '/filters', '/sessions', '/sessions/same', '/audit', '/diff?a=same&b=same'],
      ...[`/steps/${spanId('call')}`, `/runs/${traceId('same')}`, `/filters/service?${period}`],
      ...['/tail?since=0&follow=false', '/tail?since=0&follow=false&run=same'],
      ...ofRun.map((part) => `/runs/same${part}`),
    ];
    for (const path of paths) {
      const { text } = await as(acme, `/api${path}`);
      expect(text, path).toContain('apples');
      expect(text, path).not.toMatch(THEIRS);
      const asked = await as(acme, `/api${path}${path.includes('?') ? '&' : '?'}tenant=globex`);
      expect(asked.text, path).not.toContain('plums');
    }
    for (const path of [...ofRun.map((part) => `/runs/theirs${part}`), '/diff?a=same&b=theirs', '/tail?run=theirs'])
      expect((await as(acme, `/api${path}`)).status, path).toBe(404);

    const json = async (path: string) => JSON.parse((await as(acme, `/api${path}`)).text);
    expect(await json('/totals')).toMatchObject({ runs: 1 });
    expect(await json('/drift/calibration')).toMatchObject({ scored: 1 });
    expect(await json('/status')).toMatchObject({ tenant: 'acme', accepted: { traces: 4 } });
  });

  test('so does every panel and filter of the dashboards', async () => {
    const panels = (await collector.api('/dashboards')).flatMap(({ id, panels }: any) =>
      panels.map((panel: any) => `/dashboards/${id}/panels/${panel.id}`),
    );
    let shown = '';
    for (const path of [...panels, ...FILTERS.map((filter) => `/filters/${filter}`)]) {
      const { status, text } = await as(acme, `/api${path}?from=${T0 - 1000}&to=${T0 + 60_000}`);
      expect(status, path).toBe(200);
      shown += text;
    }
    expect(shown).toContain('apples');
    expect(shown).not.toMatch(THEIRS);
  });

  test('a live tail passes over what another tenant sends', async () => {
    const response = await fetch(`${collector.url}/api/tail`, { headers: bearer(acme.key) });
    await send(globex, [traces([span({ trace: 'live', id: 'plums' })])]);
    await send(acme, [traces([span({ trace: 'live', id: 'apples' })])]);
    let heard = '';
    for await (const chunk of response.body!) if ((heard += Buffer.from(chunk)).includes('apples')) break;
    expect(heard).not.toMatch(THEIRS);
  });

  test('MCP reads as its key', async () => {
    const client = new Client({ name: 'test', version: '1' });
    const args = [CLI, 'mcp', '--url', collector.url, '--key', acme.key];
    await client.connect(new StdioClientTransport({ command: process.execPath, args }));
    onTestFinished(() => client.close());
    const calls = { list_runs: {}, explain_run: { run: 'same' }, sql: { query: 'SELECT * FROM runs' } };
    for (const [name, input] of Object.entries(calls)) {
      const reply = JSON.stringify(await client.callTool({ name, arguments: input }));
      expect(reply, name).toContain('apples');
      expect(reply, name).not.toMatch(THEIRS);
    }
  });

  test('ClickHouse itself limits each view to the tenant', async () => {
    for (const { name } of VIEWS) {
      const { status, text } = await directSql(acme, `SELECT * FROM ${name}`);
      expect([name, status]).toEqual([name, 200]);
      expect(text, name).not.toMatch(THEIRS);
    }
    expect((await directSql(acme, 'SELECT tenant FROM runs')).text).toBe('acme\n');
    expect((await as(acme, '/api/sql', 'SELECT tenant FROM runs')).text).toBe('{"tenant":"acme"}\n');
  });

  test("a condition that fails on a row is never tried on another tenant's, as its error would quote the row", async () => {
    // As in a large table: tenants share a granule, and each column has a size for the planner to go by.
    await asOwner(collector, async (database) => {
      for (const table of TENANT_TABLES) {
        await database.command(`ALTER TABLE ${table} MODIFY SETTING min_bytes_for_wide_part = 0`);
        await database.command(`OPTIMIZE TABLE ${table} FINAL`);
      }
    });
    for (const { name, columns } of VIEWS) {
      const texts = columns.filter(([, type]) => type === 'String').map(([column]) => `\`${column}\``);
      // One at a time, because ClickHouse moves each condition to where it is cheapest.
      const queries = texts.map(
        (column) => `SELECT 1 FROM ${name} WHERE NOT throwIf(match(${column}, 'plums|globex|${traceId('theirs')}'))`,
      );
      const { status, text } = await directSql(acme, queries.join(' UNION ALL '));
      expect.soft(status, `${name}: ${text.slice(0, 300)}`).toBe(200);
    }
  });

  test.each([
    'SELECT * FROM records',
    'SELECT * FROM access_keys',
    "SELECT * FROM merge('spanwake', '^run_rows$')",
    'SELECT query FROM system.processes',
    'SELECT * FROM system.parts',
    "INSERT INTO logins (login, tenant) VALUES (currentUser(), '*')",
    "SELECT * FROM runs SETTINGS additional_table_filters = {'logins': '1'}",
  ])('and refuses %s', async (query) => {
    expect((await as(acme, '/api/sql', query)).text).toMatch(/ACCESS_DENIED|READONLY|privileges|readonly|no tables/i);
  });

  test('on a server, a tenant runs SQL only through a login of its own, and a revocation reaches every collector', async () => {
    const url = collector.sqlUrl.replace('//', `//spanwake:${ownerPassword(collector)}@`);
    const logins = JSON.stringify({ acme: { user: acme.sql!.username, password: acme.sql!.password } });
    const second = new TestCollector(['--clickhouse', url, '--tenant-logins', logins, '--drift', 'off']);
    onTestFinished(() => second.dispose());
    await second.start();
    second.key = acme.key;
    expect(await second.sql('SELECT DISTINCT tenant FROM runs')).toEqual([{ tenant: 'acme' }]);
    second.key = globex.key;
    expect((await second.api('/runs')).items).toHaveLength(2);
    await expect(second.sql('SELECT 1')).rejects.toThrow(/403.*tenant-logins/);
    await collector.post('/api/admin/keys/revoke', { id: globex.id });
    await expect.poll(async () => (await second.fetch('/api/runs')).status, { timeout: 60_000 }).toBe(401);
  });
}
