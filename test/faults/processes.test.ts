import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { spanwake, TestCollector } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';
import { eventually, Load } from './load.js';
import { childrenOf, isRunning, problemsOf, statusOf } from './processes.js';
import { crashableCollector, crashWorker, killCollector, NO_DRIFT, segmentsOf, signalEngine } from './scenarios.js';

let collector: TestCollector;
afterEach(() => collector.dispose());

async function repeatUnderLoad(times: number, fault: (load: Load) => Promise<void>, args = NO_DRIFT) {
  collector = await crashableCollector(args).start();
  const load = new Load(collector, times);
  load.pauseMs = args === NO_DRIFT ? 25 : 400;
  await load.during(async () => {
    for (let round = 0; round < times; round++) {
      await load.progress();
      await fault(load);
    }
  });
  await load.verify();
  await eventually(async () => expect(await problemsOf(collector)).toBe(''));
  return load;
}

test('kill -9 of the collector', async () => {
  await repeatUnderLoad(6, () => killCollector(collector));
});

test('a torn last write', async () => {
  await repeatUnderLoad(4, (load) => killCollector(collector, 1 + Math.floor(load.random() * 200)));
  expect(collector.output).toContain('skipped a torn write');
});

test('kill -9 of the engine, which is restarted while senders notice nothing', async () => {
  const load = await repeatUnderLoad(5, () => signalEngine(collector));
  expect(load.failures).toEqual([]);
});

test('kill -9 of both at once', async () => {
  await repeatUnderLoad(3, async () => {
    process.kill(childrenOf(collector, 'engine-process')[0], 'SIGKILL');
    await killCollector(collector);
  });
});

test('an engine that hangs is ended and restarted', async () => {
  const load = await repeatUnderLoad(1, () => signalEngine(collector, 'SIGSTOP'));
  expect(load.failures).toEqual([]);
});

test('/healthz fails while the engine cannot be restarted', async () => {
  await repeatUnderLoad(1, async () => {
    const config = join(collector.data, 'clickhouse/config.d');
    mkdirSync(config);
    writeFileSync(join(config, 'broken.xml'), '<clickhouse>');
    const restarted = signalEngine(collector);
    await eventually(async () => expect(await statusOf(collector, '/healthz')).toBe(503));
    rmSync(config, { recursive: true });
    await restarted;
    expect(await statusOf(collector, '/healthz')).toBe(200);
  });
});

test('SIGTERM drains the spool, and leaves no process behind', async () => {
  const stopAndStart = async () => {
    const children = await eventually(() => (expect(childrenOf(collector)).toHaveLength(2), childrenOf(collector)));
    await collector.kill('SIGTERM');
    expect([collector.process.exitCode, segmentsOf(collector)]).toEqual([0, []]);
    await eventually(() => expect(children.filter(isRunning)).toEqual([]));
    await collector.start();
  };
  await repeatUnderLoad(3, stopAndStart, []);
});

test("the model's process is killed", async () => {
  const killScorer = async () => {
    await eventually(() => expect(childrenOf(collector, 'scorer-process')).toHaveLength(1));
    process.kill(childrenOf(collector, 'scorer-process')[0], 'SIGKILL');
  };
  const load = await repeatUnderLoad(3, killScorer, []);
  expect(load.failures).toEqual([]);
  expect(await collector.sql("SELECT DISTINCT drift_state FROM runs WHERE goal != ''")).toEqual([
    { drift_state: 'scored' },
  ]);
});

test("the pipeline's worker crashes", async () => {
  const load = await repeatUnderLoad(5, () => crashWorker(collector));
  expect(load.failures).toEqual([]);
  expect(collector.output).not.toContain('secret text');
});

test('a segment that always crashes the worker is set aside, and can be retried', async () => {
  await repeatUnderLoad(2, async (load) => {
    writeFileSync(join(collector.data, 'fatal'), '');
    const number = String(1e6 + load.acknowledged.length);
    const fatal = span({ trace: number, id: 'a', name: number, attributes: chat(+number, 1, { note: 'fatal' }) });
    await collector.send(traces([fatal]));
    load.acknowledged.push(+number);
    expect(await problemsOf(collector)).toContain('set aside (crashed)');
    rmSync(join(collector.data, 'fatal'));
    expect((await spanwake(['set-aside', '--retry', '--data', collector.data])).code).toBe(0);
  });
});
