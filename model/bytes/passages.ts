import type { Source } from './source.js';

/** Shorter values are cheaper to handle again than to look up. */
export const SHORTEST_PASSAGE = 64;
const SAMPLES = 8;

/**
 * A long value in a request. System prompts, tool definitions and earlier messages come with call after call, so equal
 * values share one of these, and what is worked out for the first holds for the rest.
 */
export class Passage {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  /** It is valid UTF-8. */
  isText = false;
  /** What masking made of it, or false if it left it alone. */
  masked?: string | false = undefined;
  /** The first trace that stored it. */
  traceId?: string = undefined;
  private seed = NaN;
  private hashed = 0;

  constructor(source: Source, start: number, end: number) {
    this.source = source;
    this.start = start;
    this.end = end;
  }

  hash(seed: number): number {
    if (seed !== this.seed) this.hashed = this.source.hash(this.start, this.end, (this.seed = seed));
    return this.hashed;
  }
}

/** Finds the equal values of one request. */
export class Passages {
  private readonly source: Source;
  private readonly bySample = new Map<number, Passage>();

  constructor(source: Source) {
    this.source = source;
  }

  /** It compares with one earlier value at most, so values that are made to look alike only go unshared. */
  of(start: number, end: number): Passage {
    const { source } = this;
    const size = end - start;
    const step = ((size - 4) / SAMPLES) | 0;
    let sample = size;
    for (let at = end - 4; at >= start; at -= step)
      sample = Math.imul((sample >>> 15) ^ sample ^ source.view.getInt32(at, true), 0x9e3779b1);
    const known = this.bySample.get((sample >>>= 2));
    if (known && known.end - known.start === size && source.repeats(known.start, start, size)) return known;
    const passage = new Passage(source, start, end);
    this.bySample.set(sample, passage);
    return passage;
  }
}
