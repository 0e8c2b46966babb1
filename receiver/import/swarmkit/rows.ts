// What SwarmKit stores. Its versions differ in their columns, so little is required.
import { z } from 'zod';
import { amount, isoTime, maybe, maybeText, unquoted } from '../values.js';

const json = z
  .preprocess((value) => (value === 'null' ? null : unquoted(value)), maybe(z.record(z.string(), z.unknown())))
  .optional();
const count = maybe(amount);
/** Seconds as a float, and 0 when unset. */
const epoch = maybe(amount).transform((seconds) => (seconds ? seconds * 1000 : undefined));

export const jobRow = z.object({
  id: z.string().min(1),
  status: z.string(),
  topology: maybeText,
  version: maybeText,
  source: maybeText,
  input: maybeText,
  output: maybeText,
  error: maybeText,
  created_at: isoTime,
  completed_at: maybe(isoTime),
  usage_input_tokens: count,
  usage_output_tokens: count,
  usage_cost_usd: count,
  correlation_id: maybeText,
  parent_job_id: maybeText,
  labels: json,
});

export const auditRow = z.object({
  event_id: z.string(),
  event_type: z.string(),
  agent_id: maybeText,
  timestamp: isoTime,
  topology_id: maybeText,
  skill_id: maybeText,
  verdict: maybeText,
  reasoning: maybeText,
  confidence: maybe(z.number()),
  duration_ms: count,
  policy_decision: maybeText,
  policy_reason: maybeText,
  payload: json.transform((payload) => payload ?? {}),
});

export const promptRow = z.object({
  span_id: z.string(),
  agent_id: maybeText,
  timestamp: isoTime,
  prompt: maybeText,
  response: maybeText,
  model: maybeText,
  metadata: json,
});

const toolCall = z.object({
  tool_name: z.string(),
  arguments: z.unknown().optional(),
  result: maybeText,
  result_length: count,
  error: maybeText,
  duration_ms: count,
});

const agentStep = z.object({
  agent_id: z.string(),
  model: maybeText,
  provider: maybeText,
  parent_agent: maybeText,
  role: maybeText,
  start_time: epoch,
  end_time: epoch,
  input_tokens: amount.default(0),
  output_tokens: amount.default(0),
  cost_usd: amount.default(0),
  tool_calls: z.array(toolCall).default([]),
  delegations: z.array(z.string()).default([]),
  error: maybeText,
  forced_synthesis: maybe(z.boolean()),
  executor_kind: maybeText,
  executor_ref: maybeText,
});

const tokens = z.object({ input: amount, output: amount, cost: amount.default(0) });

export const traceFile = z.object({
  run_id: z.string().min(1),
  topology: maybeText,
  start_time: amount.transform((seconds) => seconds * 1000),
  end_time: epoch,
  total_input_tokens: amount,
  total_output_tokens: amount,
  total_cost_usd: amount.default(0),
  llm_calls: amount.default(0),
  agent_steps: z.array(agentStep),
  token_by_agent: z.record(z.string(), tokens).default({}),
  token_by_model: z.record(z.string(), tokens).default({}),
  compression_bytes_in: count,
  compression_bytes_out: count,
});

export const reviewFile = z.object({
  status: z.string(),
  resolved_by: maybeText,
  comment: maybeText,
  artifact_ref: maybeText,
  output: z.object({ gate_id: maybeText }),
});

export type JobRow = z.output<typeof jobRow>;
export type AuditRow = z.output<typeof auditRow>;
export type PromptRow = z.output<typeof promptRow>;
export type TraceFile = z.output<typeof traceFile>;
export type TraceStep = z.output<typeof agentStep>;
export type TraceToolCall = z.output<typeof toolCall>;
export type Review = z.output<typeof reviewFile>;

/** All that a workspace holds about one run. Any part may be missing. Rows are in order of time. */
export interface RunRecords {
  runId: string;
  job?: JobRow;
  trace?: TraceFile;
  audit: AuditRow[];
  prompts: PromptRow[];
  reviews: Review[];
}

/** A payload's field, if it is text. */
export function textIn({ payload }: AuditRow, key: string): string | undefined {
  const value = payload[key];
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function numberIn({ payload }: AuditRow, key: string): number | undefined {
  const value = payload[key];
  return typeof value === 'number' ? value : undefined;
}
