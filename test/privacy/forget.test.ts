import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { temporaryFolder, TestCollector, useCollector } from '../support/collector.js';
import { agent, chat, keyValues, log, logs, metrics, nanos, span, T0, traceId, traces } from '../support/otlp.js';
import { asOwner } from '../support/owner.js';
import { filesHolding, said, tablesHolding } from './support.js';

const ARGS = ['--drift', 'off'];
const collector = useCollector(ARGS);
const scratch = temporaryFolder();
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const admin = (...args: string[]) => collector.cli(...args, '--data', collector.data);
const keys = { admin: '', acme: '' };
const runs = async (from = collector) =>
  (await from.sql('SELECT tenant, name FROM runs ORDER BY tenant, name')).map((run) => `${run.tenant}/${run.name}`);

const run = (trace: string, ids: object) =>
  traces([
    span({ trace, id: 'root', attributes: agent(trace, ids) }),
    span({
      trace,
      id: 'call',
      parent: 'root',
      attributes: chat(5, 5, { 'gen_ai.input.messages': said('user', `words of ${trace}`) }),
    }),
  ]);
const gauge = (attributes: Record<string, unknown>) =>
  metrics([
    { name: 'g', gauge: { dataPoints: [{ timeUnixNano: nanos(T0), asInt: 1, attributes: keyValues(attributes) }] } },
  ]);

beforeAll(async () => {
  // Stored as they are, so that a search of the files shows what is on the disk.
  await asOwner(collector, async (database) => {
    for (const table of ['records', 'run_rows', 'links', 'metric_points'])
      await database.command(`ALTER TABLE ${table} MODIFY SETTING default_compression_codec = 'NONE'`);
    await database.command('ALTER TABLE records MODIFY TTL expires');
  });
  keys.admin = (await admin('keys', 'add', '--admin', '--ingest')).stdout.trim();
  keys.acme = (await admin('keys', 'add', '--tenant', 'acme')).stdout.trim();
  collector.key = keys.acme;
  await collector.send(run('single', { 'user.id': 'user-both' }), gauge({ queue: 'acme-queue' }));
  collector.key = keys.admin;
  await collector.send(
    run('single', { 'user.id': 'user-both' }),
    run('first', { 'user.id': 'user-gone' }),
    run('second', { 'user.id': 'user-gone' }),
    run('chatty', { 'session.id': 'session-gone' }),
    run('stays', { 'user.id': 'user-stays' }),
    traces([span({ trace: 'plain', id: 'get' })], { 'user.id': 'user-gone' }),
    logs([log({ body: 'signed in', attributes: { 'user.id': 'user-gone' } }), log({ body: 'unrelated' })]),
    gauge({ 'user.id': 'user-gone' }),
    gauge({ 'user.id': 'user-stays' }),
  );
});

describe('backup', () => {
  it('copies a running engine, and only into a new folder', async () => {
    expect(await admin('backup', join(scratch, 'copy'))).toMatchObject({ code: 0 });
    expect((await admin('backup', join(scratch, 'copy'))).stderr).toContain('is not empty');
    expect((await admin('restore', scratch)).stderr).toContain('holds no finished backup');
  });
});

describe('forget', () => {
  it('shows what will go, and erases nothing without a yes', async () => {
    const { code, stdout, stderr } = await admin('forget', '--user', 'user-gone');
    expect(stdout).toContain('erases 2 runs, 6 records and 1 metric point.');
    expect(stdout).toContain(traceId('first'));
    expect([code, stderr]).toEqual([1, expect.stringContaining('Add --yes')]);
    expect(await runs()).toHaveLength(6);
  });

  it('says when there is nothing, or more than one tenant, to choose', async () => {
    expect((await admin('forget', '--user', 'nobody', '--yes')).stderr).toContain('Nothing is stored');
    expect((await admin('forget', '--user', 'user-both', '--yes')).stderr).toContain('acme, default');
  });

  it('erases a user from the spool, the tables and the files', async () => {
    expect(filesHolding(collector.data, 'words of first')).not.toEqual([]);
    await collector.post('/', run('spooled', { 'user.id': 'user-gone' }));
    const { stdout } = await admin('forget', '--user', 'user-gone', '--yes', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ runs: 3, records: 8, points: 1, erased: true, offDisk: true });
    for (const text of ['user-gone', 'words of first', 'words of spooled', 'signed in'])
      expect(filesHolding(collector.data, text)).toEqual([]);
    expect(await tablesHolding(collector, traceId('first'))).toEqual([]);
    expect(collector.output).not.toContain('user-gone');
    expect(await collector.sql('SELECT body FROM events')).toEqual([{ body: 'unrelated' }]);
    expect(await collector.sql('SELECT count() AS n FROM metrics')).toEqual([{ n: 2 }]);
  });

  it('erases a run in one tenant, a session, and a whole tenant', async () => {
    await admin('forget', '--run', traceId('single').slice(0, 10), '--tenant', 'default', '--yes');
    await admin('forget', '--session', 'session-gone', '--yes');
    expect(await runs()).toEqual(['acme/single', 'default/stays']);
    await admin('forget', '--tenant', 'acme', '--yes');
    expect(await runs()).toEqual(['default/stays']);
    expect(await tablesHolding(collector, 'acme')).toEqual(['access_keys', 'admin_log', 'logins']);
    expect(filesHolding(collector.data, 'words of single')).toEqual([]);
  });

  it('names the other runs that a shared trace takes with it', async () => {
    const inOne = (id: string) => span({ trace: 'shared', id, attributes: agent(id, { 'spanwake.run_id': id }) });
    await collector.send(traces([inOne('run-a'), inOne('run-b')]));
    expect((await admin('forget', '--run', 'run-a', '--yes')).stdout).toContain('go too: run-b');
    expect(await runs()).toEqual(['default/stays']);
  });

  it('records each erasure', async () => {
    const history = JSON.parse((await admin('forget', '--history', '--json')).stdout);
    expect(history.map(({ kind }: any) => kind)).toEqual(['run', 'tenant', 'session', 'run', 'user']);
    const idSha256 = createHash('sha256').update('user-gone').digest('hex');
    expect(history.at(-1)).toMatchObject({ idSha256, runs: 3, by: 'local' });
  });

  it('finds an id in text that traces share, and takes that text off the disk', async () => {
    const [user, prompt] = ['long-user-'.repeat(30), 'a prompt that three traces share. '.repeat(4)];
    const visit = (trace: string, attributes: Record<string, unknown>) => span({ trace, id: 'visit', attributes });
    const visits = ['one', 'two', 'three'].map((trace) => visit(trace, { 'user.id': user, prompt }));
    await collector.send(traces([...visits, visit('other', { prompt: 'stays in the same part' })]));
    expect(filesHolding(collector.data, prompt)).not.toEqual([]);
    const { stdout } = await admin('forget', '--user', user, '--yes', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ records: 3, offDisk: true });
    for (const text of [user, prompt]) expect(filesHolding(collector.data, text)).toEqual([]);
    expect(filesHolding(collector.data, 'stays in the same part')).not.toEqual([]);
  });
});

describe('restore', () => {
  const BACKED_UP = [
    'acme/single',
    ...['chatty', 'first', 'second', 'single', 'stays'].map((name) => `default/${name}`),
  ];

  it('adds what is missing, doubles nothing, and warns that it undoes erasures', async () => {
    await collector.send(run('then', {}));
    expect((await admin('restore', join(scratch, 'copy'))).stdout).toContain('erasures to repeat');
    expect(await runs()).toEqual([...BACKED_UP, 'default/then']);
    expect(await collector.sql('SELECT sum(input_tokens) AS n FROM model_calls')).toEqual([{ n: 35 }]);
  });

  it('fills a new collector, keys included', async () => {
    const fresh = await new TestCollector([...ARGS, '--database', 'other']).start();
    try {
      expect(await fresh.cli('restore', join(scratch, 'copy'))).toMatchObject({ code: 0 });
      fresh.key = keys.admin;
      expect(await runs(fresh)).toEqual(BACKED_UP);
      fresh.key = keys.acme;
      expect(await runs(fresh)).toEqual(['acme/single']);
      expect(JSON.stringify(await fresh.api(`/runs/${traceId('single')}`))).toContain('words of single');
    } finally {
      await fresh.dispose();
    }
  });
});
