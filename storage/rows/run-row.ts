import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { Source } from '../../model/bytes/source.js';
import type { Run, RunKey, Usage } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { HOUR_MS } from '../../model/time.js';
import { spendOf } from './spend.js';
import { expiry, type Retention } from './expiry.js';
import { array, bool, float64, nested, nullable, string, time, uint32, uint64, type Columns } from './values.js';

/** What the rows of one analysis share. */
export interface RunContext {
  tenant: string;
  /** The collector that analysed it, and so scores its drift. */
  collector: number;
  analyserVersion: number;
  recordCount: number;
  retention: Retention;
}

const strings = array(string);
const reasons = array<{ reason?: string }>((out, { reason }) => string(out, reason));
const stringMap = array<[string, string]>((out, pair) => pair.forEach((text) => out.string(text)));
const optionalCount = nullable(uint64);
const optionalFloat = nullable(float64);

const USAGE: Columns<{ usage: Usage }> = {
  input_tokens: (out, { usage }) => optionalCount(out, usage.inputTokens),
  output_tokens: (out, { usage }) => optionalCount(out, usage.outputTokens),
  cache_read_tokens: (out, { usage }) => optionalCount(out, usage.cacheReadTokens),
  cache_write_tokens: (out, { usage }) => optionalCount(out, usage.cacheWriteTokens),
  reasoning_tokens: (out, { usage }) => optionalCount(out, usage.reasoningTokens),
  cost_usd: (out, { usage }) => optionalFloat(out, usage.costUsd),
};

/** Where and when something that a step reported took place. */
const AT: Columns<{ step: Step; timeMs?: number; agent?: string }> = {
  span_id: (out, { step }) => string(out, step.spanId),
  time: (out, { step, timeMs }) => time(out, timeMs ?? step.startMs),
  agent: (out, { step, agent }) => string(out, agent ?? step.agent),
};

const WORK: Columns<Step> = {
  span_id: (out, step) => string(out, step.spanId),
  time: (out, step) => time(out, step.startMs),
  agent: (out, step) => string(out, step.agent),
  duration_ms: (out, step) => float64(out, step.durationMs),
  failed: (out, step) => bool(out, step.status === 'error'),
};

const RUN: Columns<Run> = {
  trace_id: (out, run) => string(out, run.traceId),
  trace_ids: (out, run) => strings(out, run.traceIds),
  name: (out, run) => string(out, run.name),
  service: (out, run) => string(out, run.service),
  environment: (out, run) => string(out, run.environment),
  version: (out, run) => string(out, run.version),
  source: (out, run) => string(out, run.source),
  origin: (out, run) => string(out, run.origin),
  session_id: (out, run) => string(out, run.sessionId),
  user_id: (out, run) => string(out, run.userId),
  ids: (out, { ids }) => stringMap(out, ids),
  imported: (out, run) => bool(out, run.imported),
  outcome: (out, run) => string(out, run.outcome),
  outcome_reason: (out, run) => string(out, run.outcomeReason),
  duration_ms: (out, run) => float64(out, run.durationMs),
  span_count: (out, run) => uint32(out, run.spanCount),
  model_call_count: (out, run) => uint32(out, run.modelCallCount),
  unpriced_calls: (out, run) => uint32(out, run.unpricedCalls),
  tool_call_count: (out, run) => uint32(out, run.toolCalls.length),
  issues: (out, run) => uint32(out, run.issues),
  ...USAGE,
  goal: (out, run) => string(out, run.goal),
  answer: (out, run) => string(out, run.answer),
  decision_reasons: (out, run) => reasons(out, run.decisions),
  scorable: (out, run) => bool(out, run.scorable),
  agents: (out, run) => strings(out, run.agents),
  offered_tools: (out, run) => strings(out, run.offeredTools),

  ...nested('spend', (run: Run) => spendOf(run.modelCalls), {
    agent: (out, { agent }) => string(out, agent),
    model: (out, { model }) => string(out, model),
    provider: (out, { provider }) => string(out, provider),
    unpriced_calls: (out, { unpricedCalls }) => uint32(out, unpricedCalls),
    ...USAGE,
  }),
  ...nested('call', (run: Run) => run.modelCalls, {
    ...AT,
    span_id: (out, { step }) => out.ascii(step.spanId),
    ...USAGE,
    duration_ms: (out, { step }) => float64(out, step.durationMs),
    failed: (out, { step }) => bool(out, step.status === 'error'),
    embedding: (out, { step }) => bool(out, step.kind === 'embedding'),
    calls: (out, call) => uint32(out, call.calls),
    model: (out, call) => string(out, call.model),
    provider: (out, { step }) => string(out, step.provider),
    cost_source: (out, call) => string(out, call.costSource),
    finish_reason: (out, { step }) => string(out, step.finishReason),
  }),
  ...nested('tool', (run: Run) => run.toolCalls, {
    ...WORK,
    span_id: (out, step) => out.ascii(step.spanId),
    name: (out, step) => string(out, step.tool),
  }),
  ...nested('turn', (run: Run) => run.turns, { ...WORK, parent_agent: (out, step) => string(out, step.parent?.agent) }),
  ...nested('decision', (run: Run) => run.decisions, {
    ...AT,
    kind: (out, decision) => string(out, decision.kind),
    policy: (out, decision) => string(out, decision.policy),
    scope: (out, decision) => string(out, decision.scope),
    tool: (out, decision) => string(out, decision.tool),
    verdict: (out, decision) => string(out, decision.verdict),
    decided_by: (out, decision) => string(out, decision.decidedBy),
    wait_ms: (out, decision) => optionalFloat(out, decision.waitMs),
  }),
  ...nested('finding', (run: Run) => run.findings, {
    ...AT,
    type: (out, finding) => string(out, finding.type),
    message: (out, finding) => string(out, finding.message),
  }),
  ...nested('incident', (run: Run) => run.incidents, {
    ...AT,
    type: (out, incident) => string(out, incident.type),
    rule: (out, incident) => string(out, incident.rule),
    target: (out, { step }) => string(out, step.tool ?? step.model),
  }),
  ...nested('evaluation', (run: Run) => run.evaluations, {
    ...AT,
    name: (out, evaluation) => string(out, evaluation.name),
    score: (out, evaluation) => optionalFloat(out, evaluation.score),
    label: (out, evaluation) => string(out, evaluation.label),
  }),
  ...nested('reported', (run: Run) => run.reportedDrift, {
    ...AT,
    source: (out, drift) => string(out, drift.source),
    distance: (out, drift) => float64(out, drift.distance),
    threshold: (out, drift) => optionalFloat(out, drift.threshold),
    drifted: (out, drift) => bool(out, drift.drifted),
  }),
};

const KEY_COLUMNS = [
  'tenant',
  'start_time',
  'run_id',
  'analysis',
  'collector',
  'superseded',
  'expires',
  'text_expires',
];
export const RUN_COLUMNS = [...KEY_COLUMNS, ...Object.keys(RUN)];
const RUN_WRITERS = Object.values(RUN);

export function writeRunRow(out: ByteWriter, run: Run, context: RunContext): void {
  writeKey(out, run, context, false);
  for (const write of RUN_WRITERS) write(out, run);
}

/** Hides whatever an earlier analysis stored under this key. */
export function writeTombstone(out: ByteWriter, key: RunKey, context: RunContext): void {
  writeKey(out, key, context, true);
  out.append(EMPTY_RUN);
}

/** Orders the analyses of a run. */
export function analysisOf(analyserVersion: number, recordCount: number): number {
  return analyserVersion * 2 ** 32 + recordCount;
}

function writeKey(out: ByteWriter, key: RunKey, context: RunContext, superseded: boolean): void {
  out.string(context.tenant);
  time(out, key.startMs);
  out.string(key.runId);
  out.uint64(analysisOf(context.analyserVersion, context.recordCount));
  out.uint32(context.collector);
  bool(out, superseded);
  // A tombstone is dated at the start of its hour, and must outlast any row within that hour.
  out.uint32(expiry(key.startMs + (superseded ? HOUR_MS : 0), context.retention.days));
  out.uint32(expiry(key.startMs, context.retention.textDays));
}

const EMPTY_RUN = ((): Source => {
  const counts = { durationMs: 0, spanCount: 0, modelCallCount: 0, unpricedCalls: 0, issues: 0, usage: {} };
  const lists = [
    'traceIds',
    'ids',
    'agents',
    'offeredTools',
    'modelCalls',
    'toolCalls',
    'turns',
    'decisions',
    'findings',
    'incidents',
    'evaluations',
    'reportedDrift',
  ] satisfies (keyof Run)[];
  const blank = { ...counts, ...Object.fromEntries(lists.map((name) => [name, []])) } as Run;
  const out = new ByteWriter();
  for (const write of RUN_WRITERS) write(out, blank);
  return new Source(out.bytes());
})();
