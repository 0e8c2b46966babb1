import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { findTraceGroups } from '../../storage/trace-groups.js';
import { withDatabase } from '../../storage/database.js';
import { spanwake, TestCollector } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';
import { TestServer } from '../support/server.js';
import { eventually, Load } from './load.js';
import { metricsOf, problemsOf, statusOf } from './processes.js';
import { FaultyProxy } from './proxy.js';
import { NO_DRIFT, segmentsOf } from './scenarios.js';

const ROUNDS = 3;
const server = new TestServer();
const proxy = new FaultyProxy();
let databases = 0;
let database: string;
let collector: TestCollector;
let load: Load;

beforeAll(async () => {
  await server.engine.start();
  await proxy.start(server.engine.settings.httpPort);
});
beforeEach(async () => {
  database = `faults_${++databases}`;
  collector = await new TestCollector([...server.adminArgs(database, proxy.url), ...NO_DRIFT]).start();
  load = new Load(collector, databases);
});
afterEach(async () => {
  [proxy.mode, proxy.rewrite] = ['pass', undefined];
  await collector.dispose();
});
afterAll(async () => {
  proxy.close();
  await server.dispose();
});

/** Senders notice none of these faults, nothing stays set aside, and no link counts a record twice. */
async function repeatUnderLoad(fault: (round: number) => Promise<void>, rounds = ROUNDS) {
  await load.during(async () => {
    for (let round = 0; round < rounds; round++) {
      await load.progress();
      await fault(round);
      await eventually(async () => expect(await problemsOf(collector)).toBe(''));
    }
  });
  const stored = await load.verify();
  expect(load.failures).toEqual([]);
  const traceIds = (await collector.sql('SELECT trace_id FROM runs')).map((row) => row.trace_id);
  const groups = await withDatabase(server.connection(database), (client) =>
    findTraceGroups(client, 'default', { traceIds }),
  );
  return { stored, linked: groups.reduce((sum, { records }) => sum + records, 0) };
}

async function survives(fault: (round: number) => Promise<void>, rounds?: number) {
  const { stored, linked } = await repeatUnderLoad(fault, rounds);
  expect(linked).toBe(stored);
  expect(collector.output).not.toContain('set aside');
}

const reported = (text: string) => eventually(async () => expect(await problemsOf(collector)).toContain(text));

test('down: it is reported, and senders are still served', async () => {
  await survives(async (round) => {
    proxy.mode = 'down';
    proxy.cut();
    await reported('ClickHouse is failing');
    const statuses = ['/healthz', '/readyz', '/readyz?for=reads'].map((path) => statusOf(collector, path));
    expect(await Promise.all(statuses)).toEqual([200, 200, 503]);
    expect((await metricsOf(collector)).spanwake_clickhouse_up).toBe(0);
    if (round === 0) await expect(collector.flush()).rejects.toThrow(/503.*safe in the spool/);
    await load.progress();
    proxy.mode = 'pass';
  });
});

test('slow', async () => {
  await survives(async () => {
    proxy.mode = 'slow';
    await sleep(3000);
    proxy.mode = 'pass';
  });
});

test('hung: a flush fails, and SIGTERM still ends the collector', async () => {
  await survives(async () => {
    proxy.mode = 'hang';
    await load.progress();
    await expect(collector.flush()).rejects.toThrow('ClickHouse is failing');
    proxy.mode = 'pass';
  }, 2);
  proxy.mode = 'hang';
  await load.sendOne();
  await collector.kill('SIGTERM');
  expect([collector.process.exitCode, segmentsOf(collector).length > 0]).toEqual([0, true]);
  proxy.mode = 'pass';
  await collector.start();
  await load.verify();
});

test('the connection drops after a commit', async () => {
  await server.command(database, 'SYSTEM STOP MERGES links');
  await survives(async (round) => {
    proxy.dropAfterInsertInto = ['records', 'links', 'run_rows'][round % 3];
    await eventually(() => expect(proxy.dropAfterInsertInto).toBeUndefined());
  }, 3 * ROUNDS);
});

test('connections are cut at random', async () => {
  await survives(async () => {
    for (let cut = 0; cut < 100; cut++) await sleep(load.random() * 40).then(() => proxy.cut());
  });
});

test.each([
  ['AUTHENTICATION_FAILED', (head: string) => head.replace(/Basic \S+/, `Basic ${btoa('admin:wrong')}`)],
  ['MEMORY_LIMIT_EXCEEDED', (head: string) => head.replace('/?', '/?max_memory_usage=1&max_untracked_memory=0&')],
])('%s passes, so nothing is set aside', async (name, rewrite) => {
  await survives(async () => {
    proxy.rewrite = rewrite;
    await reported(name);
    await sleep(2000);
    proxy.rewrite = undefined;
  });
});

test('TOO_MANY_PARTS passes, so nothing is set aside', async () => {
  await survives(async () => {
    await server.command(database, 'ALTER TABLE records MODIFY SETTING parts_to_throw_insert = 1');
    await reported('TOO_MANY_PARTS');
    await server.command(database, 'ALTER TABLE records RESET SETTING parts_to_throw_insert');
  });
});

test.each([
  ['records', 'VIOLATED_CONSTRAINT'],
  ['run_rows', 'analysis'],
])('a row that %s never takes is set aside alone, and can be retried', async (table, cause) => {
  const service = 'secret (WORDS) here';
  const admin = (...args: string[]) => spanwake([...args, '--data', collector.data]);
  // Large inserts, so that ClickHouse fails while one is still being sent.
  load.padding = () => randomBytes(5000).toString('hex');
  await repeatUnderLoad(async (round) => {
    await server.command(database, `ALTER TABLE ${table} ADD CONSTRAINT picky CHECK service != '${service}'`);
    const number = 1e6 + round;
    const refused = span({ trace: `${number}`, id: 'a', name: `${number}`, attributes: chat(number, 1) });
    const before = [...load.acknowledged];
    await collector.send(traces([refused], { 'service.name': service }));
    expect(await problemsOf(collector)).toContain(`set aside (${cause})`);
    const stored = new Set((await collector.sql('SELECT name FROM spans')).map(({ name }) => Number(name)));
    expect(before.filter((each) => !stored.has(each))).toEqual([]);
    expect((await collector.cli('flush')).stderr).toContain('set aside');
    expect((await admin('forget', '--tenant', 'default', '--yes')).stderr).toContain('set aside');
    expect(await admin('set-aside', '--retry')).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) });

    await server.command(database, `ALTER TABLE ${table} DROP CONSTRAINT picky`);
    expect((await admin('set-aside', '--retry')).stdout).toBe('Retried 1 request. Nothing is set aside.\n');
    load.acknowledged.push(number);
  });
  expect(collector.output).not.toMatch(/secret|WORDS/);
});
