import { Facts } from './facts.js';
import type { Status } from './vocabulary.js';

/** A span or log record without its attributes and text: all that the analysis of a run reads about most of them. */
export class Step extends Facts {
  signal: 'span' | 'log' | 'derived' = 'span';
  traceId = '';
  spanId = '';
  parentSpanId = '';
  name = '';
  service = '';
  environment = '';
  /** Since the epoch, to the microsecond. */
  startMs = 0;
  durationMs = 0;
  status: Status = 'unset';
  statusMessage = '';
  /** Of two copies of one record, the higher revision is kept. */
  revision = 0;
  /** Storage's note of where it read the step. */
  section = 0;
  row = 0;

  // The rest is set when the step is placed in a tree.
  parent?: Step = undefined;
  /** In the order of their start. */
  children: Step[] = [];
  depth = 0;
  /** Its place in `RunTree.steps`. */
  index = 0;
  /** Other records that describe the same thing, such as a span's log records. Their text is this step's too. */
  merged?: Step[] = undefined;

  get endMs(): number {
    return this.startMs + this.durationMs;
  }
}

/** A run's steps, linked up. Agent names are inherited from the nearest ancestor that has one. */
export interface RunTree {
  runId: string;
  traceIds: string[];
  /** Every step, each parent before its children and siblings by start. */
  steps: Step[];
  /** Steps with no parent in the run: one for each trace, and any whose parent has not arrived. */
  tops: Step[];
}

/** A total order that does not depend on arrival. Of two steps that start together, the longer is first. */
export function byStart(a: Step, b: Step): number {
  return (
    a.startMs - b.startMs ||
    b.durationMs - a.durationMs ||
    compareText(a.spanId, b.spanId) ||
    compareText(a.traceId, b.traceId)
  );
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
