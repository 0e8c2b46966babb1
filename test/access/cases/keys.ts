import { beforeAll, expect, test } from 'vitest';
import { RIGHTS, type NewKey } from '../../../model/access.js';
import { filesHolding, tablesHolding } from '../../privacy/support.js';
import { spanwake, type TestCollector } from '../../support/collector.js';
import { span, traces } from '../../support/otlp.js';
import { addKey, administer, bearer, call, directSql, overGrpc } from '../support.js';

export function keyCases(collector: TestCollector) {
  const keys: Record<string, NewKey> = {};
  const ask = (key: string | undefined, path: string, body?: string) =>
    call(collector.url + path, { headers: bearer(key), body });
  beforeAll(async () => {
    keys.admin = await addKey(collector, '--admin');
    collector.key = keys.admin.key;
    for (const right of RIGHTS)
      keys[right] ??= JSON.parse((await ask(collector.key, '/api/admin/keys', `{"rights":["${right}"]}`)).text);
  });

  test('the first key closes the collector, but for its health checks and the sign-in page', async () => {
    for (const key of [undefined, 'spw_unknown']) {
      for (const [path, body] of [['/api/runs'], ['/api/tail'], ['/api/new'], ['/metrics'], ['/v1/logs', '{}']]) {
        const reply = await ask(key, path, body);
        expect(reply, path).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
      }
      expect(await overGrpc(collector.grpcUrl, traces([]), key)).toBe('UNAUTHENTICATED');
    }
    for (const path of ['/healthz', '/readyz', '/']) expect((await ask(undefined, path)).status, path).toBe(200);
    expect((await spanwake(['status', '--url', collector.url])).stderr).toContain('--key');
    expect(await collector.cli('status', '--key', `${collector.key}\r\n`)).toMatchObject({ code: 0 });
  });

  test.each<[string, string | undefined, string[]]>([
    ['/v1/traces', '{}', ['ingest', 'gateway']],
    ['/api/flush', '', ['ingest', 'gateway', 'read', 'admin']],
    ['/api/runs', undefined, ['read', 'admin']],
    ['/api/sql', 'SELECT 1', ['read', 'admin']],
    ['/metrics', undefined, ['metrics', 'admin']],
    ['/api/admin/keys', undefined, ['admin']],
    ['/api/%61dmin/keys', undefined, ['admin']],
    ['/api/admin/forget', '{}', ['admin']],
    ['/api/admin/backup', '{}', ['admin']],
    ['/api/drift/rescore', '{}', ['admin']],
  ])('%s is for the right keys alone', async (path, body, allowed) => {
    const admitted: string[] = [];
    for (const right of RIGHTS) if ((await ask(keys[right].key, path, body)).status !== 403) admitted.push(right);
    expect(admitted).toEqual(allowed);
  });

  test('the owner of the data folder scores runs again without a key', async () => {
    expect((await spanwake(['drift', 'rescore', '--data', collector.data])).stdout).toMatch(/^Scored \d+ runs? again/);
  });

  test('gRPC takes the same keys', async () => {
    const request = traces([span({ trace: 'grpc', id: 'over grpc' })]);
    expect(await overGrpc(collector.grpcUrl, request, keys.read.key)).toBe('PERMISSION_DENIED');
    expect(await overGrpc(collector.grpcUrl, request, keys.ingest.key)).toBe('OK');
    await collector.flush();
    expect(await collector.sql("SELECT tenant FROM spans WHERE name = 'over grpc'")).toEqual([{ tenant: 'default' }]);
  });

  test('a key is stored as a hash, and is in no list or log', async () => {
    const { key, id } = keys.ingest;
    const listed = (await administer(collector, 'keys', 'list')).stdout;
    expect(listed).toContain(id);
    expect(listed + collector.output).not.toContain(key);
    expect(await tablesHolding(collector, key)).toEqual([]);
    expect(filesHolding(collector.data, key)).toEqual([]);
  });

  test('a revoked key ends at once, with its SQL login', async () => {
    const count = 'SELECT count() FROM spans';
    expect((await directSql(keys.read, count)).text).toBe('2\n');
    await administer(collector, 'keys', 'revoke', keys.read.id);
    expect(await ask(keys.read.key, '/api/runs')).toMatchObject({
      status: 401,
      text: expect.stringMatching(/revoked/),
    });
    expect((await directSql(keys.read, count)).text).toBe('0\n');
  });

  test.each(['*', 'demo', 'a b', ''])('no key can have the tenant "%s"', async (tenant) => {
    expect((await ask(collector.key, '/api/admin/keys', JSON.stringify({ tenant }))).status).toBe(400);
  });
}
