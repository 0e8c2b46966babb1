import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { mebibytes } from '../model/limits.js';

const MOST_BUFFER_BYTES = mebibytes(256);

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

/**
 * Under overload, V8 lets half a gigabyte of dead buffers gather in a thread. Call this between pieces of work:
 * little else is alive then, so a full collection is cheap.
 */
export function freeBuffers(): void {
  if (getHeapStatistics().external_memory > MOST_BUFFER_BYTES) collectGarbage();
}
