import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spanwake, type TestCollector } from '../../support/collector.js';
import { traces } from '../../support/otlp.js';
import { addKey, administer, bearer, call, overGrpc } from '../support.js';

const BOOTSTRAP_KEY = 'a-key-for-a-container';

export function networkCases(collector: TestCollector) {
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(collector.data, name));
  const local = (url: string) => url.replace('0.0.0.0', '127.0.0.1');
  const restart = async (...args: string[]) => {
    await collector.kill();
    collector.args = ['--drift', 'off', '--host', '0.0.0.0', ...args];
    await collector.start();
  };

  test('it does not start without keys', async () => {
    await administer(collector, 'keys', 'clear');
    expect((await call(`${collector.url}/api/runs`)).status).toBe(200);
    await expect(restart()).rejects.toThrow('Listening on 0.0.0.0 needs keys');
  });

  test('TLS takes two settings, and covers HTTP and gRPC, with a key made while it was stopped', async () => {
    const { key: offline } = await addKey(collector);
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'];
    const kind = ['-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'];
    execFileSync('openssl', ['req', ...kind, ...subject, '-out', cert, '-keyout', key], { stdio: 'ignore' });
    await restart('--tls-cert', cert, '--tls-key', key, '--bootstrap-key', BOOTSTRAP_KEY);

    const ca = readFileSync(cert);
    const url = local(collector.url);
    expect(url).toMatch(/^https:/);
    for (const known of [offline, BOOTSTRAP_KEY]) {
      expect((await call(`${url}/v1/traces`, { ca, headers: bearer(known), body: '{}' })).status).toBe(200);
      expect(await overGrpc(local(collector.grpcUrl), traces([]), known, ca)).toBe('OK');
    }
    await expect(call(`${url.replace('https', 'http')}/healthz`)).rejects.toThrow();
    expect(await overGrpc(local(collector.grpcUrl), traces([]), offline)).toBe('UNAVAILABLE');
    expect(collector.sqlUrl).toMatch(/^http:\/\/127\.0\.0\.1:/);
  });

  test('the command line checks the certificate, and says what to do about one that it does not trust', async () => {
    const status = (env = {}) => spanwake(['status', '--url', local(collector.url), '--key', BOOTSTRAP_KEY], { env });
    expect(await status()).toMatchObject({ code: 1, stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
    expect(await status({ NODE_EXTRA_CA_CERTS: cert })).toMatchObject({ code: 0 });
  });

  test('deleting every key does not open it', async () => {
    expect(await administer(collector, 'keys', 'clear')).toMatchObject({ code: 0 });
    expect((await call(`${local(collector.url)}/api/runs`, { ca: readFileSync(cert) })).status).toBe(401);
  });
}
