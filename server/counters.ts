import type { RefusalReason } from '../model/errors.js';
import type { Signal } from '../model/vocabulary.js';

/** What this process has done since it started. */
export class Counters {
  /** Spans, points and log records that were acknowledged. */
  readonly accepted: Record<Signal, number> = { traces: 0, metrics: 0, logs: 0 };
  /** Those that were left out through partial success. */
  readonly rejected: Record<Signal, number> = { traces: 0, metrics: 0, logs: 0 };
  /** Whole requests. */
  readonly refused: Partial<Record<RefusalReason, number>> = {};
  analysedRuns = 0;
  private readonly bySender = new Map<string, Pick<Counters, 'accepted' | 'rejected'>>();

  /** The part that came with one tenant's keys. */
  of(tenant: string): Pick<Counters, 'accepted' | 'rejected'> {
    const counters = this.bySender.get(tenant) ?? new Counters();
    this.bySender.set(tenant, counters);
    return counters;
  }
}
