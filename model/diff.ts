// Two runs, aligned step by step: `GET /api/diff?a=RUN&b=RUN`.
import type { Kind, Outcome } from './vocabulary.js';

export interface DiffRun {
  runId: string;
  name: string;
  outcome: Outcome;
  startMs: number;
}

/** A figure of both runs. One that is not known is unset. */
export interface DiffTotal {
  label: string;
  unit: 'ms' | 'usd' | 'count' | 'score';
  a?: number;
  b?: number;
}

/** Something that differs, such as `tool`, `arguments`, `model` or `system prompt`. Long text is cut to where it differs. */
export interface Change {
  field: string;
  a?: string;
  b?: string;
}

export interface DiffStep {
  spanId: string;
  traceId: string;
  kind: Kind;
  /** Its agent, model, tool or policy. */
  label: string;
  durationMs: number;
  tokens?: number;
  costUsd?: number;
}

/** `removed` is a step that only A has, and `added` one that only B has. Time and tokens alone change no step. */
export interface DiffRow {
  state: 'same' | 'changed' | 'removed' | 'added';
  depth: number;
  a?: DiffStep;
  b?: DiffStep;
  changes: Change[];
  /** How many equal rows were left out just before this one. */
  skipped?: number;
}

export interface RunDiff {
  a: DiffRun;
  b: DiffRun;
  /** Of the run as a whole: outcome, version, goal, answer. */
  changes: Change[];
  totals: DiffTotal[];
  /** Counts of all rows, shown or not. */
  counts: Record<DiffRow['state'], number>;
  /** In a long diff, equal rows go first, and then the tail. */
  rows: DiffRow[];
  /** How many rows were left out after the last. */
  omitted: number;
}
