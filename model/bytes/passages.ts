import type { Source } from './source.js';

/** Shorter values are cheaper to handle again than to look up. */
export const SHORTEST_PASSAGE = 64;
const SAMPLES = 8;
const SHORTEST_OPENING = 1024;
/** Room for the brackets that closed the earlier list. */
export const CLOSING_BYTES = 8;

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
  /** The kinds of secret that masking looked for in it, a bit for each. */
  suspects?: number = undefined;
  /** An earlier one that it begins with, but for the last few bytes: a conversation before its latest messages. */
  opening?: Passage = undefined;
  /** The first trace that stored it. */
  traceId?: string = undefined;
  private seed = NaN;
  private hashed = 0;

  constructor(source: Source, start: number, end: number) {
    this.source = source;
    this.start = start;
    this.end = end;
  }

  get size(): number {
    return this.end - this.start;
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
  private readonly byOpening = new Map<number, Passage>();

  constructor(source: Source) {
    this.source = source;
  }

  /** It compares with two earlier values at most, so values that are made to look alike only go unshared. */
  of(start: number, end: number): Passage {
    const { source } = this;
    const size = end - start;
    const sample = this.sample(start, size);
    const known = this.bySample.get(sample);
    if (known?.size === size && source.repeats(known.start, start, size)) return known;
    const passage = new Passage(source, start, end);
    this.bySample.set(sample, passage);
    if (size >= SHORTEST_OPENING) this.findOpening(passage);
    return passage;
  }

  private findOpening(passage: Passage): void {
    const sample = this.sample(passage.start, SHORTEST_OPENING - CLOSING_BYTES);
    const earlier = this.byOpening.get(sample);
    this.byOpening.set(sample, passage);
    if (!earlier || earlier.size > passage.size) return;
    if (this.source.repeats(earlier.start, passage.start, earlier.size - CLOSING_BYTES)) passage.opening = earlier;
  }

  private sample(start: number, size: number): number {
    const step = ((size - 4) / SAMPLES) | 0;
    let sample = size;
    for (let at = start + size - 4; at >= start; at -= step)
      sample = Math.imul((sample >>> 15) ^ sample ^ this.source.view.getInt32(at, true), 0x9e3779b1);
    return sample >>> 2;
  }
}
