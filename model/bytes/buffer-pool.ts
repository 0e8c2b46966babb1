const SMALLEST_KEPT = 2 ** 17;
const MOST_BYTES_KEPT = 192 * 2 ** 20;
const IDLE_MS = 10_000;

const own = new WeakSet<ArrayBufferLike>();
const spare: ArrayBufferLike[] = [];
let heldBytes = 0;
const whenIdle = setTimeout(() => keepAtMost(0), IDLE_MS).unref();

/**
 * Memory of any content, for `giveBack`. Fresh large buffers cost a page fault for every 4 KiB, and make V8 collect its
 * whole heap every few dozen MiB.
 */
export function borrow(size: number): Buffer {
  if (size < SMALLEST_KEPT) return Buffer.allocUnsafe(size);
  const index = spare.findLastIndex(({ byteLength }) => byteLength >= size && byteLength <= 3 * size);
  // With room for the next to be a little larger. Pages that are never written cost nothing.
  const memory = index < 0 ? Buffer.allocUnsafeSlow(Math.ceil(size * 1.4)).buffer : spare.splice(index, 1)[0];
  if (index < 0) heldBytes += memory.byteLength;
  own.add(memory);
  return Buffer.from(memory, 0, size);
}

/** Nothing may read any part of the buffer afterwards. One that was not borrowed, or is not given back, is left to GC. */
export function giveBack({ buffer: memory }: Buffer): void {
  if (!own.delete(memory)) return;
  spare.push(memory);
  keepAtMost(MOST_BYTES_KEPT);
  whenIdle.refresh();
}

function keepAtMost(bytes: number): void {
  while (spare.reduce((sum, { byteLength }) => sum + byteLength, 0) > bytes)
    heldBytes -= spare.shift()?.byteLength ?? 0;
}

/** What is lent or spare, and so is no garbage. */
export function pooledBytes(): number {
  return heldBytes;
}

/** `Buffer.concat`, into borrowed memory. */
export function joined(chunks: Buffer[]): Buffer {
  const whole = borrow(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  chunks.reduce((at, chunk) => at + chunk.copy(whole, at), 0);
  return whole;
}
