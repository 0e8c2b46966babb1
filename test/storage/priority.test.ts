import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { expect, test } from 'vitest';
import { childrenOf } from '../faults/processes.js';
import { useCollector } from '../support/collector.js';

const collector = useCollector();

test.runIf(process.platform === 'linux')('the engine, the pipeline and V8 give way to acknowledgements', async () => {
  await collector.flush();
  const [engine] = childrenOf(collector, 'engine-process');
  const [, parent, group, session] = statusOf(engine);
  const [, , parentGroup, parentSession] = statusOf(Number(parent));
  expect([group === parentGroup, session === parentSession]).toEqual([false, true]);

  const lowered = Math.min(getPriority() + 10, 19);
  expect([getPriority(Number(parent)), getPriority(engine)]).toEqual([getPriority(), lowered]);
  const threads = () => readdirSync(`/proc/${parent}/task`).map((thread) => getPriority(Number(thread)));
  await expect.poll(() => threads().filter((nice) => nice === lowered).length, { timeout: 20_000 }).toBe(6);
});

function statusOf(pid: number) {
  return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
}
