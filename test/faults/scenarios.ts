// Faults that both the quick test and the full suite inject. Each is called under load.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { TestCollector } from '../support/collector.js';
import { eventually } from './load.js';
import { childrenOf, isRunning, metricsOf } from './processes.js';

export const NO_DRIFT = ['--drift', 'false'];

export function crashableCollector(args: string[]) {
  return new TestCollector(args, undefined, {
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'crash-worker.cjs'))}`,
  });
}

export function segmentsOf({ data }: TestCollector) {
  const names = readdirSync(join(data, 'spool')).sort();
  return names.map((name) => join(data, 'spool', name));
}

const restartsOf = async (collector: TestCollector, part: string) =>
  (await metricsOf(collector))[`spanwake_restarts_total{part="${part}"}`];

/** With `tear`, the last segment also gets the first bytes of a frame, as from a write that the kill cut short. */
export async function killCollector(collector: TestCollector, tear?: number) {
  const children = childrenOf(collector);
  await collector.kill('SIGKILL');
  const last = segmentsOf(collector).at(-1);
  if (tear && last) appendFileSync(last, readFileSync(last).subarray(8, 8 + tear));
  await collector.start();
  await eventually(() => expect(children.filter(isRunning)).toEqual([]));
}

export async function signalEngine(collector: TestCollector, signal: NodeJS.Signals = 'SIGKILL') {
  const before = await restartsOf(collector, 'engine');
  process.kill(childrenOf(collector, 'engine-process')[0], signal);
  await eventually(async () => expect(await restartsOf(collector, 'engine')).toBe(before + 1));
}

export async function crashWorker(collector: TestCollector) {
  const before = await restartsOf(collector, 'worker');
  writeFileSync(join(collector.data, 'crash'), '');
  await eventually(async () => expect(await restartsOf(collector, 'worker')).toBe(before + 1));
  expect(existsSync(join(collector.data, 'crash'))).toBe(false);
}
