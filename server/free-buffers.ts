import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
// Between batches no record or step is alive. V8 would then forget their shapes, and compile the hot code again.
setFlagsFromString('--retain-maps-for-n-gc=1000');
const collectGarbage = runInNewContext('gc') as () => void;

/** What was alive at the last collection, or less if V8 has freed some since. */
let floor = 0;

/**
 * Under overload, V8 lets half a gigabyte of dead buffers gather in a thread. Call this between pieces of work. A full
 * collection costs more than most of them, so it waits until buffers have grown by this much.
 */
export function freeBuffers(afterBytes: number): void {
  const bytes = getHeapStatistics().external_memory;
  floor = Math.min(floor, bytes);
  if (bytes - floor <= afterBytes) return;
  collectGarbage();
  floor = getHeapStatistics().external_memory;
}
