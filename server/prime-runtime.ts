import { mebibytes } from '../model/limits.js';

/** Just under the largest block that glibc learns from. Its pages are never touched. */
const LARGE_BLOCK_BYTES = mebibytes(31);

/** Brings forward two things that would happen by chance later, and cost the ingest path until or when they did. */
export function primeRuntime(): void {
  // Once it has freed a large block, glibc keeps twice that for reuse. Until then, the pieces of bodies take fresh pages.
  const block = new ArrayBuffer(LARGE_BLOCK_BYTES);
  // The first API answer detaches a buffer, and at the first detaching V8 drops all compiled code that reads buffers.
  structuredClone(block, { transfer: [block] });
}
