// Rows of AgentSwarms' Postgres tables, as PostgREST, `json_agg` or a SQL client writes them.
import { z } from 'zod';
import { amount, isoTime, maybe, maybeText, unquoted } from '../values.js';

/** As 32 hex digits, from which AgentSwarms makes its trace and span ids. */
const uuid = z.guid('expected a UUID').transform((id) => id.replaceAll('-', '').toLowerCase());
const count = maybe(amount);
/** Some clients write a JSON column as text. */
const json = z.unknown().transform(unquoted).optional();
const anything = z.unknown().optional();

const common = { id: uuid, status: maybeText, user_id: maybeText, error_message: maybeText };
const period = { started_at: isoTime, finished_at: maybe(isoTime) };
const call = {
  agent_id: maybeText,
  llm_provider: maybeText,
  llm_model: maybeText,
  tokens_in: count,
  tokens_out: count,
  cost_usd: count,
  latency_ms: count,
};

export const runRow = z.object({
  ...common,
  ...period,
  swarm_id: maybeText,
  swarm_name: maybeText,
  input_prompt: maybeText,
  final_output: anything,
  step_count: count,
  error_count: count,
  total_tokens_in: count,
  total_tokens_out: count,
  total_cost_usd: count,
  total_latency_ms: count,
});

export const stepRow = z.object({
  ...common,
  ...period,
  ...call,
  run_id: uuid,
  parent_step_id: maybe(uuid),
  node_id: maybeText,
  node_kind: z.string(),
  node_label: maybeText,
  input: json,
  output: anything,
  thinking: maybeText,
  tool_calls: json,
  rag_chunks: json,
});

export const traceRow = z.object({
  ...common,
  ...call,
  parent_trace_id: maybe(uuid),
  created_at: isoTime,
  agent_name: maybeText,
  prompt: maybeText,
  request_payload: json,
  response_payload: json,
});

export type RunRow = z.output<typeof runRow>;
export type StepRow = z.output<typeof stepRow>;
export type TraceRow = z.output<typeof traceRow>;
