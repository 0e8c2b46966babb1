// What `why` says of a run: `GET /api/runs/:run/why`.
import type { Outcome } from './vocabulary.js';

/** A sentence, and the span that shows it to be true. */
export interface Claim {
  text: string;
  spanId: string;
  traceId: string;
}

/** A line of the flow. `depth` counts the agents above it. */
export interface FlowLine extends Claim {
  depth: number;
}

/** A part of the run's time or cost. `label` names it, and `text` gives its figures. */
export interface Share extends Claim {
  label: string;
  /** Of the whole, from 0 to 1. Unset for unpriced calls in a run that has priced ones. */
  share?: number;
}

export interface Problem extends Claim {
  /** A finding's type, or `error`, `denied` or `drift`. */
  type: string;
}

/** A plain account of a run. Each list is bounded, however large the run, and a line says what was left out. */
export interface Explanation {
  runId: string;
  name: string;
  outcome: Outcome;
  summary: Claim;
  flow: FlowLine[];
  /** The critical path: the work that the run was waiting for, largest first. */
  time: Share[];
  /** By agent and model, largest first. Shares are of tokens when no call has a price. */
  money: Share[];
  problems: Problem[];
  suggestions: Claim[];
}
