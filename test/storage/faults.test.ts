// The quick part of test/faults/, on one collector. Its tests follow each other.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { ERROR_NAMES } from '../../storage/failures.js';
import { encodeFrame } from '../../storage/spool/frame.js';
import { SetAside } from '../../storage/spool/set-aside.js';
import { eventually, Load } from '../faults/load.js';
import { childrenOf, isRunning, metricsOf, problemsOf, statusOf } from '../faults/processes.js';
import {
  crashableCollector,
  crashWorker,
  killCollector,
  NO_DRIFT,
  segmentsOf,
  signalEngine,
} from '../faults/scenarios.js';
import { spanwake } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';
import { asOwner } from '../support/owner.js';

const collector = crashableCollector(NO_DRIFT);
const load = new Load(collector, 8);
const setAside = (action: string) => spanwake(['set-aside', action, '--data', collector.data]);
beforeAll(() => collector.start().then(() => {}));
afterAll(() => collector.dispose());

test('thousands of one-span requests make one insert a second, not one each', async () => {
  const began = Date.now();
  const sender = async () => {
    for (let request = 0; request < 100; request++) await load.sendOne(1);
  };
  await Promise.all(Array.from({ length: 20 }, sender));
  expect(await load.verify()).toBe(2000);
  // A part's block number counts every insert, merged or not.
  const query = `SELECT max(max_block_number) AS inserts FROM system.parts
    WHERE database = 'spanwake' AND table IN ('records', 'links', 'run_rows')`;
  const [{ inserts }] = await asOwner(collector, (database) => database.rows<{ inserts: number }>(query));
  // A collector that was idle may close five segments early.
  expect(inserts).toBeLessThanOrEqual((Date.now() - began) / 1000 + 2 + 5);
});

test('/metrics and the probes tell of a collector that works', async () => {
  expect(await metricsOf(collector)).toMatchObject({
    'spanwake_accepted_records_total{signal="traces"}': 2000,
    spanwake_clickhouse_up: 1,
    spanwake_problems: 0,
  });
  for (const path of ['/healthz', '/readyz', '/readyz?for=reads']) expect(await statusOf(collector, path)).toBe(200);
});

test('kill -9 of the engine and of the collector, a torn write and a crashed worker lose nothing', async () => {
  await load.during(async () => {
    await load.progress();
    await signalEngine(collector);
    await crashWorker(collector);
    await load.progress();
    await killCollector(collector, 40);
  });
  await load.verify();
  expect(collector.output).not.toContain('secret text');
});

test('a request that ClickHouse refuses is set aside alone, quoted nowhere, and can be retried', async () => {
  const alter = (change: string) => asOwner(collector, (database) => database.command(`ALTER TABLE records ${change}`));
  await alter("ADD CONSTRAINT picky CHECK service != 'secret (WORDS)'");
  const refused = span({ trace: 'refused', id: 'a', name: '1000000', attributes: chat(1e6, 1) });
  await load.sendOne();
  expect((await collector.post('/', traces([refused], { 'service.name': 'secret (WORDS)' }))).status).toBe(200);
  await load.sendOne();
  await load.verify();
  expect(await problemsOf(collector)).toContain('set aside (VIOLATED_CONSTRAINT)');
  expect(collector.output).not.toMatch(/secret|WORDS/);

  await alter('DROP CONSTRAINT picky');
  expect((await setAside('--retry')).stdout).toBe('Retried 1 request. Nothing is set aside.\n');
  load.acknowledged.push(1e6);
  await load.verify();
});

test('a segment that the disk cannot read is set aside, and stays so until a retry can read it', async () => {
  const fault = join(collector.data, 'unreadable');
  writeFileSync(fault, '');
  await collector.send(
    traces([span({ trace: 'lost', id: 'a', name: '2000000', attributes: chat(2e6, 1, { note: 'fatal' }) })]),
  );
  await load.sendOne();
  await load.verify();
  expect(await problemsOf(collector)).toContain('set aside (unreadable)');
  expect(await setAside('--retry')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Retried 0.*\.unreadable/s),
  });

  rmSync(fault);
  expect((await setAside('--retry')).stdout).toBe('Retried 1 request. Nothing is set aside.\n');
  load.acknowledged.push(2e6);
  await load.verify();
});

test('a frame whose rows are cut short is set aside as malformed, and costs no other request', async () => {
  const stub = new ByteWriter(Buffer.alloc(4));
  stub.uint32(1);
  const frame = encodeFrame([{ table: 'records', month: 2026 * 12, rows: 1, pieces: [stub] }]);
  // No request makes such a frame, so it enters the spool by a retry.
  await new SetAside(join(collector.data, 'set-aside')).keep([frame], 'crashed');
  await load.sendOne();
  expect(await setAside('--retry')).toMatchObject({ code: 1, stdout: expect.stringContaining('.malformed') });
  await load.verify();
  expect((await setAside('--discard')).stdout).toBe('Deleted 1 file.\n');
});

test("the names that logs give to error codes are ClickHouse's own", async () => {
  const codes = `arrayJoin([${Object.keys(ERROR_NAMES)}])`;
  const rows = await collector.sql(`SELECT ${codes} AS code, errorCodeToName(code) AS name`);
  expect(Object.fromEntries(rows.map(({ code, name }) => [code, name]))).toEqual(ERROR_NAMES);
});

test('SIGTERM drains the spool, and leaves no process behind', async () => {
  const children = childrenOf(collector);
  await load.sendOne();
  await collector.kill('SIGTERM');
  expect([collector.process.exitCode, children.length, segmentsOf(collector)]).toEqual([0, 1, []]);
  await eventually(() => expect(children.filter(isRunning)).toEqual([]));
});

test('a spool of a newer format is refused, and left as it is', async () => {
  const path = join(collector.data, 'spool/newer.spool');
  writeFileSync(path, 'SPWK\x02\0\0\0');
  await expect(collector.start()).rejects.toThrow(/has spool format 2, and this Spanwake reads up to 1\. Upgrade/);
  expect(readFileSync(path)).toHaveLength(8);
});
