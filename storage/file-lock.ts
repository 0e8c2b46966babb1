import { closeSync, openSync } from 'node:fs';
import { DataType, load, open } from 'ffi-rs';

const LOCK_EXCLUSIVE = 2;
const LOCK_NO_WAIT = 4;

// An empty path names the running program, which has the C library loaded.
open({ library: 'libc', path: '' });

/**
 * Takes the kernel's lock on a file and returns its release, or nothing when another process holds it.
 * Unlike a pid file it cannot go stale: the kernel lets go when the holder dies, however it dies.
 */
export function tryLock(path: string): (() => void) | undefined {
  const descriptor = openSync(path, 'a', 0o600);
  const result = load({
    library: 'libc',
    funcName: 'flock',
    retType: DataType.I32,
    paramsType: [DataType.I32, DataType.I32],
    paramsValue: [descriptor, LOCK_EXCLUSIVE | LOCK_NO_WAIT],
  });
  if (result === 0) return () => closeSync(descriptor);
  closeSync(descriptor);
  return undefined;
}
