import type { DecisionKind, Kind, Outcome, Status, Verdict } from './vocabulary.js';

/** A gate, policy check, guardrail or approval. Its time, agent and tool default to those of its record. */
export interface Decision {
  kind: DecisionKind;
  verdict: Verdict;
  policy?: string;
  scope?: string;
  tool?: string;
  reason?: string;
  decidedBy?: string;
  waitMs?: number;
  /** The length of its span is not how long it took. */
  untimed?: boolean;
  timeMs?: number;
}

export interface Evaluation {
  name: string;
  score?: number;
  label?: string;
}

export const INCIDENT_TYPES = [
  'retry',
  'fallback',
  'recovery',
  'recovery_failed',
  'drop',
  'nudge',
  'refusal',
  'wait',
] as const;

/** Something that the runtime did to, or for, an agent. `rule` names the limit or guard behind it. */
export interface Incident {
  type: (typeof INCIDENT_TYPES)[number];
  rule?: string;
  waitMs?: number;
  timeMs?: number;
}

/** A retrieval's funnel. The documents themselves are content. */
export interface Retrieval {
  candidates?: number;
  admitted?: number;
  topScore?: number;
  threshold?: number;
}

/** A drift score that the runtime worked out by itself. */
export interface ReportedDrift {
  source: string;
  distance: number;
  threshold?: number;
  drifted?: boolean;
}

/** An agent that the runtime's topology declares, whether or not it ran. */
export interface DeclaredAgent {
  agent: string;
  parent?: string;
}

/** Work that a runtime reports only as events on a span. The run analysis makes it a child of that span. */
export interface DerivedStep {
  kind: Kind;
  name: string;
  startMs: number;
  durationMs: number;
  status?: Status;
}

/**
 * How a record's usage relates to the rest of its run. Without a scope, usage counts only where nothing below reports any.
 * - `own`: this record's alone, whatever is below it.
 * - `total`: covers everything below, which may report only a part. The remainder counts here.
 * - `mirror`: another trace reports the same calls. It counts for this run's totals, but makes no model call.
 * - `ignored`: never counts, as with a running total over earlier runs.
 */
export const USAGE_SCOPES = ['own', 'total', 'mirror', 'ignored'] as const;
export type UsageScope = (typeof USAGE_SCOPES)[number];

/**
 * What one span or log record says by itself, in every dialect's common terms. It holds no prompt or answer.
 * A field's position is its tag in storage: add new fields at the end, and never remove one.
 */
export class Facts {
  kind: Kind = 'other';
  agent?: string = undefined;
  model?: string = undefined;
  tool?: string = undefined;

  /** The dialect that the record was written in. */
  source?: string = undefined;
  runId?: string = undefined;
  runName?: string = undefined;
  version?: string = undefined;
  /** What started the run, such as `cli` or `schedule`. */
  origin?: string = undefined;
  outcome?: Outcome = undefined;
  outcomeReason?: string = undefined;

  sessionId?: string = undefined;
  userId?: string = undefined;
  /** The tenant that the record names. The key that sent it decides where it is stored. */
  tenantId?: string = undefined;
  actorId?: string = undefined;
  requestId?: string = undefined;
  correlationId?: string = undefined;
  threadId?: string = undefined;
  turnId?: string = undefined;
  operationId?: string = undefined;

  provider?: string = undefined;
  responseId?: string = undefined;
  finishReason?: string = undefined;
  /** Includes cached tokens. */
  inputTokens?: number = undefined;
  /** Includes reasoning tokens. */
  outputTokens?: number = undefined;
  cacheReadTokens?: number = undefined;
  cacheWriteTokens?: number = undefined;
  /** The part of `cacheWriteTokens` that is kept for an hour, at a higher price. */
  cacheWriteHourTokens?: number = undefined;
  reasoningTokens?: number = undefined;
  totalTokens?: number = undefined;
  costUsd?: number = undefined;
  costSource?: 'reported' | 'custom' | 'registry' = undefined;
  usageScope?: UsageScope = undefined;
  /** How many model calls the usage covers, where that is not one. */
  callCount?: number = undefined;

  toolCallId?: string = undefined;
  /** Counts from 1: anything higher is a retry. */
  attempt?: number = undefined;
  errorType?: string = undefined;
  /** For a log record that is written when work ends: how long the work took. */
  elapsedMs?: number = undefined;
  /** `read` or `write`. */
  memoryOperation?: string = undefined;

  /** It came from an importer, so it wins over a span with the same id. */
  imported?: boolean = undefined;
  /** On an imported record: the kinds, between commas, whose wire spans in this run the import stands in for. */
  replaces?: string = undefined;
  /** The sender dropped some of its attributes. */
  incomplete?: boolean = undefined;
  /** Its parent is in another process, and may never be sent here. */
  remoteParent?: boolean = undefined;

  /** Sizes in bytes and hashes of the content, so that a run is analysed without reading it. */
  inputLength?: number = undefined;
  outputLength?: number = undefined;
  /** Of a tool call's arguments. */
  inputHash?: number = undefined;
  systemHash?: number = undefined;
  toolsHash?: number = undefined;

  decisions?: Decision[] = undefined;
  evaluations?: Evaluation[] = undefined;
  incidents?: Incident[] = undefined;
  retrieval?: Retrieval = undefined;
  reportedDrift?: ReportedDrift[] = undefined;
  declaredAgents?: DeclaredAgent[] = undefined;
  derivedSteps?: DerivedStep[] = undefined;

  /** The user stated the run's goal, or its answer, on this record. */
  statesGoal?: boolean = undefined;
  statesAnswer?: boolean = undefined;
  /** Traces that share it are analysed together. It joins a runtime's log records and spans where no run id does. */
  joinId?: string = undefined;
}

export type FactName = keyof Facts;
export const FACT_NAMES = Object.keys(new Facts()) as FactName[];

export function hasUsage(facts: Facts): boolean {
  return facts.inputTokens !== undefined || facts.outputTokens !== undefined || facts.costUsd !== undefined;
}

/** Whether a record makes its trace a run. A forwarded health check does not. */
export function showsAgentActivity(facts: Facts): boolean {
  const { kind } = facts;
  if (facts.runId !== undefined || facts.decisions !== undefined) return true;
  return kind !== 'other' && kind !== 'retrieval' && kind !== 'memory' && kind !== 'evaluation';
}
