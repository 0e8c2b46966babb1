import { expect, test } from 'vitest';
import type { TestCollector } from '../../support/collector.js';
import { span, traces } from '../../support/otlp.js';
import { bearer, call, overGrpc } from '../support.js';

export function openCases(collector: TestCollector) {
  const statuses = (headers: Record<string, string>, name: string) => {
    const requests: [string, string?][] = [
      ['/'],
      ['/api/runs'],
      ['/api/admin/keys'],
      ['/api/sql', 'SELECT 1'],
      ['/v1/traces', JSON.stringify(traces([span({ trace: name, id: name })]))],
    ];
    return Promise.all(
      requests.map(async ([path, body]) => (await call(collector.url + path, { headers, body })).status),
    );
  };

  test('it answers to local names, and to its own page', async () => {
    for (const host of ['localhost:4318', '127.0.0.1', '[::1]:80', 'spanwake.localhost'])
      expect(await statuses({ host, origin: `http://${host}` }, 'local'), host).toEqual(Array(5).fill(200));
  });

  test('a key that was meant for another backend does no harm', async () => {
    expect(await statuses(bearer('for-another'), 'local')).toEqual(Array(5).fill(200));
    expect(await overGrpc(collector.grpcUrl, traces([]), 'for-another')).toBe('OK');
  });

  test('another name, or a page from another origin, can neither read nor write', async () => {
    const others: Record<string, string>[] = [
      ...['site.example', 'localhost.site.example', '127.0.0.1.site.example:4318'].map((host) => ({ host })),
      ...['https://site.example', 'null', 'http://127.0.0.1:1'].map((origin) => ({ origin })),
    ];
    for (const headers of others)
      expect(await statuses(headers, 'foreign'), JSON.stringify(headers)).toEqual(Array(5).fill(403));
    await collector.flush();
    expect(await collector.sql('SELECT name FROM spans')).toEqual([{ name: 'local' }]);
  });

  test('no preflight is granted', async () => {
    const headers = { origin: 'https://site.example', 'access-control-request-method': 'POST' };
    for (const path of ['/v1/traces', '/api/sql']) {
      const reply = await call(collector.url + path, { method: 'OPTIONS', headers });
      expect(reply.status).toBeGreaterThanOrEqual(400);
      expect(reply.headers).not.toHaveProperty('access-control-allow-origin');
    }
  });

  test("the engine's port needs a password even so", async () => {
    expect((await call(collector.sqlUrl, { body: 'SELECT 1' })).status).not.toBe(200);
  });
}
