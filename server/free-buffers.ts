import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

/**
 * Under overload, V8 lets half a gigabyte of dead buffers gather in a thread. Call this between pieces of work:
 * little else is alive then, so a full collection is cheap.
 */
export function freeBuffers(whenOverBytes: number): void {
  if (getHeapStatistics().external_memory > whenOverBytes) collectGarbage();
}
