import type { Content } from '../content.js';
import type { Decision, Evaluation, Facts, Incident } from '../facts.js';
import type { Usage } from '../run.js';
import type { ByTokenKind } from '../usage.js';
import type { Kind, Status, Verdict } from '../vocabulary.js';
import type { RunRef, RunSummary, ToolUsage } from './runs.js';

/** One bar of a waterfall. Steps are listed depth first, so a step's descendants follow it. */
export interface StepRow {
  spanId: string;
  /** The parent's place in the list. */
  parent?: number;
  depth: number;
  kind: Kind;
  name: string;
  agent?: string;
  model?: string;
  tool?: string;
  /** From the run's start. */
  offsetMs: number;
  durationMs: number;
  /** Only on a step that failed: its message, cut short, which may be empty. */
  error?: string;
  /** Only where it counts, so it is safe to sum. */
  usage?: Usage;
  /** The sternest of its decisions. */
  verdict?: Verdict;
}

/** Where in a run something happened. `step` is a place in `RunDetail.steps`. */
export interface Place {
  step: number;
  spanId: string;
  timeMs: number;
  agent?: string;
}

export interface UsageShare {
  /** The agent or the model; empty where the calls name none. */
  name: string;
  calls: number;
  unpricedCalls: number;
  usage: Usage;
}

export interface AgentNode {
  /** Empty for tool calls outside any agent. */
  agent: string;
  /** False for an agent that the topology declares, and that never ran. */
  fired: boolean;
  turns: number;
  failed: number;
  durationMs: number;
  tools: ToolUsage[];
}

export interface CallGraph {
  nodes: AgentNode[];
  /** Who called whom. An edge that is only declared has no calls. */
  edges: { from: string; to: string; calls: number }[];
}

/** A row of the `drift` view. */
export interface DriftCheck {
  spanId: string;
  timeMs: number;
  agent?: string;
  level: string;
  distance: number;
  score?: number;
  threshold?: number;
  drifted: boolean;
  /** `spanwake`, or the runtime that scored it. */
  source: string;
  evidenceSpanId?: string;
  evidence?: string;
}

/** GET /api/runs/:run */
export interface RunDetail {
  run: RunSummary;
  traceIds: string[];
  /** The other ids that were sent, such as `request` and `thread`. */
  ids: Record<string, string>;
  steps: StepRow[];
  /** Dearest first. */
  byAgent: UsageShare[];
  byModel: UsageShare[];
  graph: CallGraph;
  decisions: (Decision & Place)[];
  findings: ({ type: string; message: string } & Place)[];
  incidents: (Incident & Place)[];
  evaluations: (Evaluation & Place)[];
  drift: DriftCheck[];
}

export type Attributes = Record<string, unknown>;

/** A span or log record as it was sent, after masking. */
export interface RawRecord {
  signal: 'span' | 'log';
  traceId: string;
  spanId: string;
  name: string;
  timeMs: number;
  scope: string;
  resource: Attributes;
  attributes: Attributes;
  body?: unknown;
  events: { name: string; timeMs: number; attributes: Attributes }[];
  links: { traceId: string; spanId: string; attributes: Attributes }[];
}

/** GET /api/runs/:run/steps/:span */
export interface StepDetail extends RunRef {
  step: number;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  startMs: number;
  durationMs: number;
  status: Status;
  statusMessage?: string;
  /** What the step says by itself, with its inherited agent. Its usage may repeat that of the steps below. */
  facts: Facts;
  /** What it adds to the run's totals. */
  usage?: Usage;
  /** The parts of `facts.costUsd`, where the prices that are known add up to it. */
  costByKind?: ByTokenKind;
  decisions: Decision[];
  content: Content;
  /** Its own record, then any that were merged into it. Empty for a step that was derived from events. */
  records: RawRecord[];
}
