const LONGEST_SHORT = 40;
const LONGEST_COMPARED_HERE = 320;
/** An array of each short length, to spread as character codes. */
const CODES = Array.from({ length: LONGEST_SHORT + 1 }, (_, length) => Array.from({ length }, () => 0));

/** Bytes, with a view that reads them four at a time. */
export class Source {
  readonly buffer: Buffer;
  readonly view: DataView;
  private readonly memory: ArrayBufferLike;
  private readonly offset: number;

  constructor(buffer: Buffer) {
    this.buffer = buffer;
    this.memory = buffer.buffer;
    this.offset = buffer.byteOffset;
    this.view = new DataView(this.memory, this.offset, buffer.length);
  }

  static of(text: string): Source {
    return new Source(Buffer.from(text));
  }

  /** As `subarray`, which takes several times as long. */
  range(start: number, end: number): Uint8Array {
    return new Uint8Array(this.memory, this.offset + start, end - start);
  }

  /** A range as UTF-8. Invalid bytes become U+FFFD. An id is made here in half the time of a call into the runtime. */
  text(start: number, end: number): string {
    const { buffer } = this;
    if (end - start <= LONGEST_SHORT) {
      const codes = CODES[end - start];
      let bits = 0;
      for (let index = 0; index < codes.length; index++) bits |= codes[index] = buffer[start + index];
      if (bits < 128) return String.fromCharCode.apply(undefined, codes);
    }
    return buffer.toString('utf8', start, end);
  }

  /** Whether the ranges at two places are equal. Each has at least four bytes. */
  repeats(first: number, second: number, size: number): boolean {
    if (size > LONGEST_COMPARED_HERE)
      return this.buffer.compare(this.buffer, first, first + size, second, second + size) === 0;
    const { view } = this;
    for (let at = 0; at < size - 4; at += 4)
      if (view.getInt32(first + at, true) !== view.getInt32(second + at, true)) return false;
    return view.getInt32(first + size - 4, true) === view.getInt32(second + size - 4, true);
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
