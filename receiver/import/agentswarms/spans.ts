// Names and attributes are those of AgentSwarms' own spans, so that one dialect reads both.
import { isObject } from '../../../model/json.js';
import type { NativeFields } from '../../../model/native-attributes.js';
import type { Outcome } from '../../../model/vocabulary.js';
import { spanIdOf, type Attributes, type ImportedSpan, type ImportedTrace } from '../span.js';
import { unquoted } from '../values.js';
import type { RunRow, StepRow, TraceRow } from './rows.js';

const OUTCOMES = new Map<string | undefined, Outcome>([
  ['running', 'running'],
  ['success', 'completed'],
  ['error', 'error'],
  ['cancelled', 'cancelled'],
  ['suspended', 'waiting'],
]);
const AGENT_NODES = new Set(['agent', 'a2a_remote', 'subswarm']);

export function runTrace(row: RunRow): ImportedTrace {
  const outcome = OUTCOMES.get(row.status) ?? 'unknown';
  const endMs = row.finished_at ?? row.started_at + (row.total_latency_ms ?? 0);
  const span = spanOf(row, `swarm ${row.swarm_name ?? ''}`.trim(), row.started_at, endMs, {
    'agentswarms.source': 'swarm_run',
    'agentswarms.swarm_id': row.swarm_id,
    'agentswarms.swarm_name': row.swarm_name,
    'agentswarms.step_count': row.step_count,
    'agentswarms.error_count': row.error_count,
    'agentswarms.total_cost_usd': row.total_cost_usd,
    'gen_ai.usage.input_tokens': row.total_tokens_in,
    'gen_ai.usage.output_tokens': row.total_tokens_out,
  });
  span.fields = { kind: 'run', outcome, goal: row.input_prompt, answer: row.final_output };
  return traceOf(row.id, [span]);
}

export function stepTrace(row: StepRow): ImportedTrace {
  const { node_kind, node_label, input, output } = row;
  const name = node_label ? `${node_kind}:${node_label}` : node_kind;
  const span = spanOf(row, name, row.started_at, row.finished_at ?? row.started_at + (row.latency_ms ?? 0), {
    'agentswarms.source': 'swarm_step',
    'agentswarms.node_kind': node_kind,
    'agentswarms.node_id': row.node_id,
    'agentswarms.node_label': node_label,
    ...callAttributes(row),
  });
  const prompt = isObject(input) && typeof input.prompt === 'string' ? input.prompt : undefined;
  span.parentSpanId = (row.parent_step_id ?? row.run_id).slice(0, 16);
  span.fields = { input: prompt ?? input, output, reasoning: row.thinking };
  if (AGENT_NODES.has(node_kind)) Object.assign(span.fields, { goal: prompt, answer: output });
  const inner = [...toolSpans(row.tool_calls, span), ...found(row.rag_chunks, span, node_kind === 'retrieve')];
  return traceOf(row.run_id, [span, ...inner]);
}

/** A row of `execution_traces` is written when its call ends. */
export function callTrace(row: TraceRow): ImportedTrace {
  const request = isObject(row.request_payload) ? row.request_payload : {};
  const response = isObject(row.response_payload) ? row.response_payload : {};
  const span = spanOf(
    row,
    `chat ${row.llm_model ?? ''}`.trim(),
    row.created_at - (row.latency_ms ?? 0),
    row.created_at,
    {
      'agentswarms.source': 'llm_call',
      'agentswarms.agent_name': row.agent_name,
      'agentswarms.tokens_estimated': request.tokens_estimated,
      'gen_ai.operation.name': 'chat',
      ...callAttributes(row),
    },
  );
  const conversation = isObject(request.memory) ? request.memory.conversationId : undefined;
  const redactions = request.guardrailRedactions;
  span.parentSpanId = row.parent_trace_id?.slice(0, 16);
  span.fields = {
    outcome: row.status === 'cancelled' && !row.parent_trace_id ? 'cancelled' : undefined,
    sessionId: typeof conversation === 'string' ? conversation : undefined,
    system: request.effectiveSystemPrompt ?? request.systemPrompt,
    template: request.effectiveSystemPrompt ? request.systemPrompt : undefined,
    goal: row.parent_trace_id ? undefined : row.prompt,
    input: request.messages ?? row.prompt,
    output: response.preview,
    ...(isFilled(redactions) && {
      decisions: [{ kind: 'guardrail', policy: 'redaction', verdict: 'rewrite' }],
      matched: redactions,
    }),
  };
  const inner = [...toolSpans(request.toolEvents, span), ...found(request.citations, span, false)];
  return traceOf(row.parent_trace_id ?? row.id, [span, ...inner]);
}

function traceOf(traceId: string, spans: ImportedSpan[]): ImportedTrace {
  return { traceId, service: 'agentswarms', spans };
}

function spanOf(
  row: RunRow | StepRow | TraceRow,
  name: string,
  startMs: number,
  endMs: number,
  attributes: Attributes,
): ImportedSpan {
  return {
    spanId: row.id.slice(0, 16),
    name,
    // To the millisecond, as on the wire.
    startMs: Math.floor(startMs),
    endMs: Math.floor(endMs),
    status: row.status === 'success' ? 'ok' : undefined,
    error: row.status === 'error' ? (row.error_message ?? 'error') : undefined,
    fields: {},
    attributes: { ...attributes, 'agentswarms.status': row.status, 'enduser.id': row.user_id },
  };
}

function callAttributes(row: StepRow | TraceRow): Attributes {
  return {
    'agentswarms.agent_id': row.agent_id,
    'agentswarms.cost_usd': row.cost_usd,
    'gen_ai.system': row.llm_provider,
    'gen_ai.request.model': row.llm_model,
    'gen_ai.usage.input_tokens': row.tokens_in,
    'gen_ai.usage.output_tokens': row.tokens_out,
  };
}

/** A call and its result may be two entries with one id. Neither has a time. */
function toolSpans(entries: unknown, parent: ImportedSpan): ImportedSpan[] {
  const calls: Record<string, unknown>[] = [];
  for (const entry of Array.isArray(entries) ? entries.filter(isObject) : []) {
    const call =
      entry.type === 'tool_result' && calls.find(({ id, type }) => id === entry.id && type !== 'tool_result');
    if (call) Object.assign(call, entry);
    else calls.push({ ...entry });
  }
  return calls.map(({ id, name, args, preview, result, ok }, index) => {
    const tool = String(name ?? 'unknown');
    const toolCallId = typeof id === 'string' ? id : undefined;
    const fields: NativeFields = { kind: 'tool', tool, toolCallId, input: unquoted(args), output: result ?? preview };
    return { ...childOf(parent, tool, fields, index), status: ok === false ? 'error' : undefined };
  });
}

/** What was retrieved goes on a retrieval node itself, and below any other step. */
function found(chunks: unknown, parent: ImportedSpan, isRetrieval: boolean): ImportedSpan[] {
  if (!Array.isArray(chunks) || chunks.length === 0) return [];
  const documents = chunks.map((chunk: unknown) => {
    if (!isObject(chunk)) return { text: String(chunk) };
    const score = chunk.score ?? chunk.similarity;
    return {
      id: chunk.documentName ?? chunk.documentId ?? chunk.id,
      text: chunk.snippet ?? chunk.content ?? chunk.text ?? JSON.stringify(chunk),
      score: typeof score === 'number' ? score : undefined,
    };
  });
  const fields: NativeFields = { documents, retrieval: { admitted: documents.length } };
  if (isRetrieval) Object.assign(parent.fields, fields);
  return isRetrieval ? [] : [childOf(parent, 'retrieval', { kind: 'retrieval', ...fields }, 0)];
}

function childOf({ spanId, startMs }: ImportedSpan, name: string, fields: NativeFields, index: number): ImportedSpan {
  // A microsecond apart, to keep their order.
  const timeMs = startMs + index / 1000;
  return {
    spanId: spanIdOf(spanId, fields.kind, index),
    parentSpanId: spanId,
    name,
    startMs: timeMs,
    endMs: timeMs,
    fields,
  };
}

function isFilled(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).some(isFilled) : Boolean(value);
}
