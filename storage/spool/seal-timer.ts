import { mebibytes } from '../../model/limits.js';

/** A segment becomes one insert, so this trades the size of inserts against how soon a record can be queried. */
const SEGMENT_AGE_MS = 1000;
/** Long enough for a sender's spans, logs and metrics to share a segment. */
const PAUSE_MS = 25;
/** More than this is a burst, whose next requests are worth waiting for. */
const LIGHT_BYTES = mebibytes(1);
const MOST_SAVED_MS = 5 * SEGMENT_AGE_MS;

/**
 * Says when a segment that is not full should close: after a second, or in light traffic at the first pause. Each segment
 * spends a second of saved time, so there is never more than one a second for long, and ClickHouse gets no more parts.
 */
export class SealTimer {
  private readonly seal: () => void;
  private age?: NodeJS.Timeout;
  private pause?: NodeJS.Timeout;
  /** The time up to which segments have spent. */
  private spentThrough = -Infinity;

  constructor(seal: () => void) {
    this.seal = seal;
  }

  /** The open segment has grown to this size. */
  written(bytes: number): void {
    this.age ??= setTimeout(this.seal, SEGMENT_AGE_MS);
    clearTimeout(this.pause);
    const savedMs = performance.now() - this.spentThrough;
    if (bytes <= LIGHT_BYTES && savedMs >= SEGMENT_AGE_MS) this.pause = setTimeout(this.seal, PAUSE_MS);
  }

  sealed(): void {
    clearTimeout(this.age);
    clearTimeout(this.pause);
    this.age = undefined;
    const now = performance.now();
    this.spentThrough = Math.min(now, Math.max(this.spentThrough, now - MOST_SAVED_MS) + SEGMENT_AGE_MS);
  }
}
