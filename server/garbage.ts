import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { pooledBytes } from '../model/bytes/buffer-pool.js';

setFlagsFromString('--expose-gc');
// Between batches no record or step is alive. V8 would then forget their shapes, and compile the hot code again.
setFlagsFromString('--retain-maps-for-n-gc=1000');
// With a fixed rule, V8's own collections come before a forced one, and not so often as to matter.
setFlagsFromString('--heap-growing-percent=100');
// A burst makes V8 take some objects for long-lived. It then keeps all that they point to, and compiles again.
setFlagsFromString('--no-allocation-site-pretenuring');
const collectGarbage = runInNewContext('gc') as () => void;

/** What was alive at the last collection, or less if V8 has freed some since. */
let floor = 0;

function bytesInUse(): number {
  const oldHeap = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('new_'));
  return oldHeap.reduce(
    (sum, space) => sum + space.space_used_size,
    getHeapStatistics().external_memory - pooledBytes(),
  );
}

/**
 * Bounds a thread's garbage, where V8 would let half a gigabyte gather. Call it between pieces of work. Under usual load
 * V8's own collections come first, which matters: a forced one makes it compile the hot code again.
 */
export function freeGarbage(mostBytes: number): void {
  const bytes = bytesInUse();
  floor = Math.min(floor, bytes);
  if (bytes < floor + mostBytes) return;
  collectGarbage();
  floor = bytesInUse();
}
