import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { spanwake, TestCollector } from '../support/collector.js';
import { traces } from '../support/otlp.js';
import { eventually, Load, numberedSpan } from './load.js';
import { childrenOf, problemsOf, statusOf } from './processes.js';
import { NO_DRIFT, segmentsOf } from './scenarios.js';

let collector: TestCollector;
afterEach(() => collector.dispose());

/** The collector refuses while `begin`'s fault lasts, says so, and needs no help once it has ended. */
async function refusesAndRecovers(problem: string, begin: () => () => void) {
  const load = new Load(collector, 1);
  load.padding = () => randomBytes(500).toString('hex');
  await load.during(async () => {
    for (let round = 0; round < 3; round++) {
      await load.progress();
      const end = begin();
      try {
        await eventually(async () => {
          const refusal = await collector.post('/v1/traces', traces([numberedSpan(7e6)]));
          expect([refusal.status, refusal.headers.has('retry-after')]).toEqual([503, true]);
          expect([await statusOf(collector, '/readyz'), await statusOf(collector, '/healthz')]).toEqual([503, 200]);
          expect(await problemsOf(collector)).toContain(problem);
          expect(load.failures.length).toBeGreaterThan(30 * (round + 1));
        });
      } finally {
        end();
      }
      await eventually(async () => expect(await problemsOf(collector)).toBe(''));
    }
  });
  await load.verify();
  expect(new Set(load.failures)).toEqual(new Set([503]));
}

test('the spool at its cap', async () => {
  collector = await new TestCollector([...NO_DRIFT, '--max-spool-mib', '3']).start();
  await refusesAndRecovers('The spool is full', () => {
    const [engine] = childrenOf(collector, 'engine-process');
    process.kill(engine, 'SIGSTOP');
    return () => process.kill(engine, 'SIGCONT');
  });
});

test('a full disk, under the spool and the engine alike', async () => {
  // The data folder is a small file system that only the collector's processes see.
  collector = new TestCollector(NO_DRIFT);
  const mount = 'mount -t tmpfs -o size=200m tmpfs "$0" && exec "$@"';
  collector.launcher = ['unshare', '--map-root-user', '--mount', 'sh', '-c', mount, collector.data];
  await collector.start();
  const filler = `/proc/${collector.process.pid}/root${collector.data}/filler`;
  const fill = () => {
    expect(() => {
      for (const block = Buffer.alloc(2 ** 20); ;) appendFileSync(filler, block);
    }).toThrow('ENOSPC');
  };
  await refusesAndRecovers('The spool cannot be written', () => {
    fill();
    const keepFull = setInterval(fill, 20);
    return () => (clearInterval(keepFull), rmSync(filler));
  });
});

test('damage in the middle of a segment costs that request alone, and is reported', async () => {
  collector = await new TestCollector(NO_DRIFT).start();
  const load = new Load(collector, 2);
  for (let round = 0; round < 3; round++) {
    const [engine] = childrenOf(collector, 'engine-process');
    process.kill(engine, 'SIGSTOP');
    const victim = traces([numberedSpan(7e6 + round, `victim ${round}`)]);
    await load.sendOne();
    expect((await collector.post('/v1/traces', victim)).status).toBe(200);
    for (let after = 0; after < 10; after++) await load.sendOne();
    await collector.kill('SIGKILL');
    process.kill(engine, 'SIGKILL');
    const path = segmentsOf(collector).find((each) => readFileSync(each).includes(`victim ${round}`))!;
    const bytes = readFileSync(path);
    bytes[bytes.indexOf(`victim ${round}`)] ^= 1;
    writeFileSync(path, bytes);

    await collector.start();
    expect(await load.verify()).toBe(load.acknowledged.length);
    expect(await problemsOf(collector)).toContain('set aside (damaged)');
    expect((await spanwake(['set-aside', '--discard', '--data', collector.data])).stdout).toBe('Deleted 1 file.\n');
    expect(await problemsOf(collector)).toBe('');
  }
});
