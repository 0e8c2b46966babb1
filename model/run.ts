import type { Content } from './content.js';
import type { Decision, DeclaredAgent, Evaluation, Incident, ReportedDrift } from './facts.js';
import type { FindingType } from './finding-types.js';
import type { TraceRecord } from './record.js';
import type { RunTree, Step } from './step.js';
import type { ByTokenKind } from './usage.js';
import type { Outcome } from './vocabulary.js';

/** Unknown counts are undefined, never 0. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
  costUsd?: number;
}

/** Usage, counted once, with the step that reported it. */
export interface ModelCall {
  step: Step;
  usage: Usage;
  /** 1, unless a runtime reports several calls as one figure, or the calls below a figure are listed by themselves. */
  calls: number;
  agent?: string;
  model?: string;
  costSource?: string;
}

export interface Finding {
  type: FindingType;
  step: Step;
  /** Names agents, tools and figures, and never quotes a prompt or a result: findings outlive the text. */
  message: string;
}

/** Something that a step reported, with that step. */
export type At<T> = T & { step: Step };

/** Where a run is stored. */
export interface RunKey {
  runId: string;
  startMs: number;
}

/** The result of analysing a run: a pure function of its records. */
export interface Run extends RunKey {
  tree: RunTree;
  traceId: string;
  traceIds: string[];
  name: string;
  service: string;
  environment: string;
  version?: string;
  source?: string;
  origin?: string;
  sessionId?: string;
  userId?: string;
  /** The other ids that were sent: `tenant`, `actor`, `request`, `correlation`, `thread`, `turn` and `operation`. */
  ids: [name: string, value: string][];
  imported: boolean;
  outcome: Outcome;
  outcomeReason?: string;
  durationMs: number;
  spanCount: number;
  /** Failed gates, denied tool calls and errors. */
  issues: number;
  goal?: string;
  answer?: string;
  /** Whether any of it has the text that drift is scored on. */
  scorable: boolean;

  usage: Usage;
  modelCallCount: number;
  unpricedCalls: number;
  modelCalls: ModelCall[];
  toolCalls: Step[];
  /** Each invocation of an agent. */
  turns: Step[];
  agents: string[];
  declaredAgents: DeclaredAgent[];
  offeredTools: string[];
  decisions: At<Decision>[];
  incidents: At<Incident>[];
  evaluations: At<Evaluation>[];
  reportedDrift: At<ReportedDrift>[];
  findings: Finding[];
}

/** The stored records behind a step, if their text was read: its own, then those merged into it. */
export type RecordsOf = (step: Step) => TraceRecord[];

/** The runs of a group of traces that are joined by run ids. */
export interface Assembly {
  runs: RunTree[];
  /** Distinct records. It only grows, so it orders the analyses of a run without a clock. */
  recordCount: number;
  /** Every key under which an analysis of fewer of these records could have stored a run. */
  possibleKeys: RunKey[];
}

/** The run processors, as the read side sees them. */
export interface Analyser {
  /** Takes the steps of each trace in a group, repeats included, and changes them. */
  assemble(traces: Step[][]): Assembly;
  /** The few steps whose text `analyse` reads. */
  wantedText(tree: RunTree): Step[];
  analyse(tree: RunTree, recordsOf: RecordsOf): Run;
  content(step: Step, recordsOf: RecordsOf): Content;
  costByKind(step: Step): ByTokenKind | undefined;
}
