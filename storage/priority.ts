// When every core is busy, acknowledgements go first. On Linux each thread has a priority, which new threads inherit.
import { opendirSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';

/** A tenth of the usual share of a busy core: it gives way, and a query still does not starve. */
export const NICER_BY = 10;
const NICEST = 19;
/** Node starts these right after the main thread: one that times V8's tasks, and four that run them. */
const V8_THREADS = 5;

/** Lowers the calling process, or on Linux the calling thread or the one named. */
export function giveWay(nicerBy = NICER_BY, thread = 0): void {
  try {
    setPriority(thread, Math.min(getPriority(thread) + nicerBy, NICEST));
  } catch {
    // Some sandboxes forbid it, and all works without.
  }
}

/** Lowers the threads that compile and collect garbage, which mostly work for the pipeline. */
export function lowerV8Threads(): void {
  for (const thread of threadsByAge().slice(1, 1 + V8_THREADS)) giveWay(NICER_BY, thread);
}

/** None, where there is no /proc. */
function threadsByAge(): number[] {
  const threads: number[] = [];
  try {
    // Unlike readdir, this keeps the kernel's order.
    const folder = opendirSync('/proc/self/task');
    for (let entry; (entry = folder.readSync());) threads.push(Number(entry.name));
    folder.closeSync();
  } catch {
    return [];
  }
  return threads;
}
