export const KINDS = [
  'other',
  'run',
  'agent',
  'model',
  'embedding',
  'tool',
  'retrieval',
  'guardrail',
  'approval',
  'memory',
  'evaluation',
] as const;
export type Kind = (typeof KINDS)[number];

export const OUTCOMES = ['running', 'completed', 'error', 'cancelled', 'waiting', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const VERDICTS = ['allow', 'deny', 'rewrite', 'escalate', 'unknown'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const DECISION_KINDS = ['gate', 'policy', 'guardrail', 'approval'] as const;
export type DecisionKind = (typeof DECISION_KINDS)[number];

/** In the order of OTLP's status codes. */
export const STATUSES = ['unset', 'ok', 'error'] as const;
export type Status = (typeof STATUSES)[number];

export type DriftState = 'scored' | 'pending' | 'no_text';

export const SIGNALS = ['traces', 'metrics', 'logs'] as const;
export type Signal = (typeof SIGNALS)[number];

/** The tenant of everything sent without a key. */
export const DEFAULT_TENANT = 'default';
/** Holds the sample runs of `serve --demo`, and is hidden from everyone while the demo is off. */
export const DEMO_TENANT = 'demo';
/** Holds the collectors' own figures. No key can have this name. */
export const PIPELINE_TENANT = '(pipeline)';

export function isModelCall(kind: Kind): boolean {
  return kind === 'model' || kind === 'embedding';
}

export function isOneOf<T extends string>(choices: readonly T[], value: unknown): value is T {
  return choices.includes(value as T);
}
