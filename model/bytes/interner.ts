import type { Source } from './source.js';

const SLOTS = 4096;
const SLOT_BYTES = 96;

/**
 * Turns short byte ranges into values, and remembers recent ones. Telemetry repeats a few hundred keys and names,
 * and comparing bytes is several times cheaper than making a string of them.
 */
export class Interner<T> {
  private readonly make: (source: Source, start: number, end: number) => T;
  private readonly words = new Int32Array((SLOTS * SLOT_BYTES) / 4);
  private readonly lengths = new Uint8Array(SLOTS);
  private readonly values = new Array<T>(SLOTS);

  constructor(make: (source: Source, start: number, end: number) => T) {
    this.make = make;
  }

  get(source: Source, start: number, end: number): T {
    const length = end - start;
    if (length < 4 || length > SLOT_BYTES) return this.make(source, start, end);
    const { view } = source;
    const { words } = this;
    // The last word overlaps the one before it, so that no loop over single bytes is needed.
    const lastAt = end - 4;
    const last = view.getInt32(lastAt, true);
    const middle = view.getInt32(start + ((length - 4) >> 1), true);
    const mixed = Math.imul(view.getInt32(start, true) + length, 0x2545f491) ^ Math.imul(middle, 0x85ebca6b) ^ last;
    const slot = Math.imul(mixed, 0x9e3779b1) >>> 20;
    const base = slot * (SLOT_BYTES / 4);

    if (this.lengths[slot] === length && words[base] === last) {
      let at = start;
      for (let word = base + 1; at < lastAt && words[word] === view.getInt32(at, true); word++) at += 4;
      if (at >= lastAt) return this.values[slot];
    }

    const value = this.make(source, start, end);
    words[base] = last;
    for (let at = start, word = base + 1; at < lastAt; at += 4) words[word++] = view.getInt32(at, true);
    this.lengths[slot] = length;
    this.values[slot] = value;
    return value;
  }

  clear(): void {
    this.lengths.fill(0);
  }
}

export const strings = new Interner((source, start, end) => source.text(start, end));
