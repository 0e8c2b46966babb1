import { once } from 'node:events';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { childrenOf } from '../faults/processes.js';
import { spanwake, temporaryFolder, useCollector } from '../support/collector.js';

const collector = useCollector(['--drift', 'false']);

const asUser = async (user: string, password: string, query: string) => {
  const headers = { 'X-ClickHouse-User': user, 'X-ClickHouse-Key': password };
  const response = await fetch(`${collector.sqlUrl}/?database=spanwake`, { method: 'POST', body: query, headers });
  return { ok: response.ok, text: await response.text() };
};
const asReader = (query: string) => asUser('spanwake_reader', collector.readerPassword, query);

test('a client that resets its connection does not end the engine', async () => {
  const engines = childrenOf(collector, 'engine-process');
  const { addresses } = await collector.api('/status');
  for (const port of [new URL(collector.sqlUrl).port, addresses.native.split(':').at(-1)]) {
    for (const sent of ['', 'GET /ping HT', '\x16\x03\x01\r\n\r\n']) {
      for (const waitMs of [0, 0, 5, 50]) {
        const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
        await once(socket, 'connect');
        socket.write(sent);
        await sleep(waitMs);
        socket.resetAndDestroy();
      }
    }
  }
  expect(await asReader('SELECT 1')).toEqual({ ok: true, text: '1\n' });
  expect([engines.length, childrenOf(collector, 'engine-process')]).toEqual([1, engines]);
});

describe('the read-only login', () => {
  test('reads the views, with a password that only its owner can read', async () => {
    expect(await asReader('SELECT count() FROM runs')).toEqual({ ok: true, text: '0\n' });
    expect(statSync(join(collector.data, 'sql-password')).mode & 0o077).toBe(0);
    expect((await asUser('spanwake_reader', '', 'SELECT 1')).ok).toBe(false);
  });

  test('can read no file', async () => {
    const path = join(collector.data, 'note.txt');
    writeFileSync(path, 'for no reader');
    for (const query of [
      `SELECT file('${path}')`,
      `SELECT file('../../note.txt')`,
      `SELECT * FROM file('${path}', LineAsString)`,
    ]) {
      const { ok, text } = await asReader(query);
      expect([query, ok, text.includes('for no reader')]).toEqual([query, false, false]);
    }
  });

  test.each([
    'SELECT * FROM records',
    'SELECT * FROM run_rows',
    "INSERT INTO logins (login, tenant) VALUES ('spanwake_reader', 'demo')",
    'DROP VIEW runs',
    'CREATE TABLE mine (a UInt8) ENGINE = Memory',
    'SELECT 1 SETTINGS readonly = 0',
    "SELECT 1 INTO OUTFILE 'out.txt'",
  ])('is refused: %s', async (query) => {
    expect((await asReader(query)).ok).toBe(false);
  });

  test('is what `spanwake sql` uses, in any format', async () => {
    expect(
      (await collector.cli('sql', "SELECT 'a,b' AS x, currentUser() AS y", '--format', 'CSVWithNames')).stdout,
    ).toBe('"x","y"\n"a,b","spanwake_reader"\n');
    const failed = await collector.cli('sql', 'TRUNCATE TABLE records');
    expect([failed.code, failed.stderr]).toEqual([1, expect.stringMatching(/^spanwake: .*privileges/)]);
  });
});

test('nobody can log in as `default`, which has no password', async () => {
  expect(await asUser('default', '', 'SELECT 1')).toEqual({
    ok: false,
    text: expect.stringContaining('USER_SESSION_LIMIT_EXCEEDED'),
  });
});

describe('serve says what is wrong', () => {
  const FREE = ['--http-port', '0', '--grpc-port', '0', '--sql-port', '0'];

  test('when the data folder is in use', async () => {
    const { code, stderr } = await spanwake(['serve', '--data', collector.data, ...FREE]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`Another Spanwake is already using ${collector.data}`)]);
  });

  test.each(['--http-port', '--grpc-port', '--sql-port'])('when the port of %s is in use', async (option) => {
    const holder = createServer().listen(0, '127.0.0.1');
    await once(holder, 'listening');
    const { port } = holder.address() as AddressInfo;
    const data = temporaryFolder();
    const { code, stderr } = await spanwake(['serve', '--data', data, ...FREE, option, String(port)]);
    holder.close();
    rmSync(data, { recursive: true });
    expect([code, stderr]).toEqual([
      1,
      `spanwake: Port ${port} on 127.0.0.1 is in use. Stop what holds it, or choose another with ${option}.\n`,
    ]);
  });
});
