import type { Decision, Incident } from '../facts.js';
import type { Usage } from '../run.js';
import type { Kind, Outcome, Status } from '../vocabulary.js';

/** The filters that only a whole run answers, and that must therefore wait for its last record. */
export const WHOLE_RUN_FILTERS = ['name', 'session', 'user', 'outcome', 'drifted', 'issues', 'text'] as const;

/** Tells an event's id from a time, as `since` takes either. */
export function isEventId(since: string | undefined): boolean {
  return /^\d{16}/.test(since ?? '');
}

/**
 * One span or log record, as it says by itself. GET /api/tail sends each as the data of a server-sent event.
 * After each batch comes an event named `caught-up`, whose id is also a place to resume from.
 */
export interface TailEvent {
  /** One collector's ids sort as text, in the order of arrival. */
  id: string;
  tenant: string;
  service: string;
  environment?: string;
  signal: 'span' | 'log';
  traceId?: string;
  spanId: string;
  parentSpanId?: string;
  /** Only where the record names its run, or one run is followed. A trace id finds the run too. */
  runId?: string;
  timeMs: number;
  durationMs: number;
  kind: Kind;
  name: string;
  agent?: string;
  model?: string;
  tool?: string;
  status: Status;
  statusMessage?: string;
  outcome?: Outcome;
  /** As the record reports it. Spans often repeat their children's usage, so do not sum it. */
  usage?: Usage;
  decisions?: Decision[];
  incidents?: Incident[];
}
