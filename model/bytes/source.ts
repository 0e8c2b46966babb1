/** Bytes, with a view that reads them four at a time. */
export class Source {
  readonly buffer: Buffer;
  readonly view: DataView;

  constructor(buffer: Buffer) {
    this.buffer = buffer;
    this.view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }

  static of(text: string): Source {
    return new Source(Buffer.from(text));
  }

  /** A 32-bit hash of a range. It is stored, so its results must never change. */
  hash(start: number, end: number, seed = 0): number {
    let hash = seed ^ (end - start);
    let at = start;
    for (; at + 4 <= end; at += 4) hash = stir(hash, this.view.getInt32(at, true));
    for (; at < end; at++) hash = stir(hash, this.buffer[at]);
    return stir(hash, seed) >>> 0;
  }

  /** The two halves of a 64-bit hash, for telling millions of things apart. */
  wideHash(start: number, end: number): [number, number] {
    return [this.hash(start, end, 1), this.hash(start, end, 0x5bd1e995)];
  }
}

function stir(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ (mixed >>> 13);
}

export const NO_BYTES = new Source(Buffer.alloc(0));
