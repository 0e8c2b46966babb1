import { beforeAll, expect, test } from 'vitest';
import { spanwake, type TestCollector } from '../../support/collector.js';
import { span, spanId, traceId, traces } from '../../support/otlp.js';

export function tenantCases(collector: TestCollector) {
  const keys = { admin: '', acme: '' };
  const read = async (key: string, path: string) => {
    const response = await collector.fetch(`/api${path}`, { headers: { authorization: `Bearer ${key}` } });
    return { status: response.status, text: await response.text() };
  };
  beforeAll(async () => {
    const add = async (...args: string[]) =>
      (await collector.cli('keys', 'add', '--data', collector.data, ...args)).stdout.trim();
    keys.admin = await add('--admin');
    keys.acme = await add('--tenant', 'acme');
  });

  test('another tenant sees none of these runs, by any route', async () => {
    for (const path of ['/runs', '/runs?tenant=default', '/sessions', '/audit', '/audit?session=chat-1'])
      expect((await read(keys.acme, path)).text, path).toBe('{"items":[]}');
    const parts = ['', '?tenant=default', '/log', '/prompts', '/export', `/steps/${spanId('plan')}`];
    const others = [`/runs/${traceId('refund')}`, `/steps/${spanId('plan')}`, '/sessions/chat-1', '/tail?run=refund-1'];
    for (const path of [...parts.map((part) => `/runs/refund-1${part}`), ...others])
      expect((await read(keys.acme, path)).status, path).toBe(404);
    expect((await read(keys.acme, '/filters')).text).not.toContain('support');
    expect(JSON.parse((await read(keys.acme, '/totals')).text).runs).toBe(0);
    expect((await read(keys.acme, '/tail?since=0&follow=false')).text).toMatch(/^event: caught-up\n.*\n.*\n\n$/);
    expect((await read(keys.acme, '/admin/config')).status).toBe(403);
  });

  test('an export is imported as the same run, and the tenant then tells the two apart', async () => {
    const exported = (await read(keys.admin, '/runs/refund-1/export')).text;
    const env = { SPANWAKE_URL: collector.url, SPANWAKE_KEY: keys.acme };
    expect((await spanwake(['import', '-'], { input: exported, env })).code).toBe(0);
    await spanwake(['flush'], { env });
    for (const part of ['', '/prompts', '/export']) {
      const original = await read(keys.admin, `/runs/refund-1${part}?tenant=default`);
      const copy = await read(keys.acme, `/runs/refund-1${part}`);
      expect(JSON.parse(copy.text.replaceAll('"acme"', '"default"'))).toEqual(JSON.parse(original.text));
    }
    expect((await read(keys.admin, '/runs/refund-1')).text).toMatch(/Name the tenant.*tenant acme.*tenant default/);
  });

  test('an open tail ends when its key is revoked', async () => {
    const response = await collector.fetch('/api/tail', { headers: { authorization: `Bearer ${keys.acme}` } });
    const admin = (...args: string[]) => collector.cli('keys', ...args, '--data', collector.data);
    const [{ id }] = JSON.parse((await admin('list', '--json')).stdout).filter((key: any) => key.tenant === 'acme');
    const sender = (await admin('add', '--tenant', 'acme')).stdout.trim();
    await admin('revoke', id);
    collector.key = sender;
    await collector.send(traces([span({ trace: 'after', id: 'secret' })]));
    expect(await response.text()).not.toContain('secret');
  });
}
