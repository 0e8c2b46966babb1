import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { mebibytes } from '../model/limits.js';

setFlagsFromString('--expose-gc');
// Between batches no record or step is alive. V8 would then forget their shapes, and compile the hot code again.
setFlagsFromString('--retain-maps-for-n-gc=1000');
// The heap is small, so by V8's usual rule a few requests' buffers would start a full collection.
setFlagsFromString('--heap-growing-percent=500');
const collectGarbage = runInNewContext('gc') as () => void;

const LEAST_GROWTH = mebibytes(32);
/** What was alive at the last collection, or less if V8 has freed some since. */
let floor = 0;

function bytesInUse(): number {
  const oldHeap = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('new_'));
  return oldHeap.reduce((sum, space) => sum + space.space_used_size, getHeapStatistics().external_memory);
}

/**
 * Bounds a thread's garbage, where V8 would let half a gigabyte gather. Call it between pieces of work, with a size that
 * usual load stays under: a collection at such a time makes V8 compile the hot code again.
 */
export function freeGarbage(overBytes: number): void {
  const bytes = bytesInUse();
  floor = Math.min(floor, bytes);
  if (bytes < overBytes || bytes < floor + LEAST_GROWTH) return;
  collectGarbage();
  floor = bytesInUse();
}
