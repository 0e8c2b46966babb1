// Times are milliseconds since the epoch. What is unknown is left out, and is never 0 or empty.
import type { Usage } from '../run.js';
import type { DriftState, Outcome } from '../vocabulary.js';
import type { Page } from './filters.js';

/** Names one run. Two tenants can use the same run id. */
export interface RunRef {
  tenant: string;
  runId: string;
}

export interface RunDrift {
  state: DriftState;
  score?: number;
  distance?: number;
  drifted: boolean;
}

/** GET /api/runs gives a `Page` of these, with the goal and the answer cut to 300 characters. */
export interface RunSummary extends RunRef {
  traceId: string;
  name: string;
  service: string;
  environment?: string;
  version?: string;
  source?: string;
  sessionId?: string;
  userId?: string;
  outcome: Outcome;
  outcomeReason?: string;
  startMs: number;
  durationMs: number;
  spanCount: number;
  agents: string[];
  modelCalls: number;
  toolCalls: number;
  /** Calls that used tokens and have no price, so are missing from `usage.costUsd`. */
  unpricedCalls: number;
  usage: Usage;
  issues: number;
  findings: number;
  drift: RunDrift;
  goal?: string;
  answer?: string;
}

export interface ToolUsage {
  tool: string;
  calls: number;
  failed: number;
  durationMs: number;
}

/** GET /api/sessions gives a `Page` of these. Each covers those of a session's runs that pass the filters. */
export interface SessionSummary {
  tenant: string;
  sessionId: string;
  userId?: string;
  /** The name and the outcome of its latest run. */
  name: string;
  outcome: Outcome;
  startMs: number;
  /** When its latest run began. */
  lastMs: number;
  /** The sum of its runs' durations. */
  durationMs: number;
  runs: number;
  /** Model calls and tool calls. */
  steps: number;
  modelCalls: number;
  toolCalls: number;
  unpricedCalls: number;
  usage: Usage;
  /** Most called first. */
  tools: ToolUsage[];
  issues: number;
}

/** GET /api/sessions/:session */
export interface SessionDetail {
  session: SessionSummary;
  /** Its runs, oldest first. */
  turns: Page<RunSummary>;
}

/** GET /api/totals: counts over every run that passes the filters. */
export interface RunCounts {
  runs: number;
  withDrift: number;
  /** Runs that have text, and no drift score yet. */
  pending: number;
  withIssues: number;
  withFindings: number;
  failed: number;
}
