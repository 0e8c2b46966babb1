import {
  findAttribute,
  flagAttribute,
  numberAttribute,
  textAttribute,
  type Attribute,
} from '../../model/attributes.js';
import type { Decision } from '../../model/facts.js';
import type { TraceRecord } from '../../model/record.js';
import { verdictOf } from '../../model/verdict.js';
import { scoredDocuments } from '../describe/embedded-json.js';
import type { Dialect } from './dialect.js';

const usage = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);
const MEMORY_WRITES = [
  'create_memory',
  'update_memory',
  'upsert_memory',
  'delete_memory',
  'create_memory_store',
  'delete_memory_store',
];

/** The OpenTelemetry GenAI conventions, with the spellings that emitters use beside the standard ones. */
export const otelGenAi: Dialect = {
  name: 'otel-genai',
  shared: true,
  prefixes: ['gen_ai.', 'mcp.method.name'],
  names: /^gen_ai\./,
  kinds: {
    'gen_ai.operation.name': {
      chat: 'model',
      generate_content: 'model',
      text_completion: 'model',
      completion: 'model',
      generate: 'model',
      'chat.completions': 'model',
      'chat.streaming_completions': 'model',
      'text.completions': 'model',
      'text.streaming_completions': 'model',
      call_llm: 'model',
      embeddings: 'embedding',
      embedding: 'embedding',
      invoke_workflow: 'run',
      invoke_agent: 'agent',
      create_agent: 'other',
      agent_step: 'other',
      agent_handoff: 'other',
      execute_event_loop_cycle: 'other',
      plan: 'other',
      execute_tool: 'tool',
      retrieval: 'retrieval',
      rerank: 'retrieval',
      guardrail_check: 'guardrail',
      run_guardrail: 'guardrail',
      apply_guardrail: 'guardrail',
      search_memory: 'memory',
      ...Object.fromEntries(MEMORY_WRITES.map((operation) => [operation, 'memory' as const])),
    },
    'mcp.method.name': { 'tools/call': 'tool' },
    'gen_ai.guardrail.status': { passed: 'guardrail', failed: 'guardrail' },
  },
  meanings: {
    // A gateway is called through another provider's client, and has prices of its own.
    provider: { 'server.address': { 'openrouter.ai': 'openrouter', 'api.groq.com': 'groq' } },
    errorType: { 'gen_ai.tool.status': { error: 'tool_error' } },
  },
  facts: {
    agent: ['gen_ai.agent.name', 'gen_ai.agent.id'],
    runName: ['gen_ai.workflow.name'],
    version: ['gen_ai.agent.version', 'service.version'],
    sessionId: ['gen_ai.conversation.id', 'session.id'],
    userId: ['user.id', 'enduser.id', 'gen_ai.user'],
    tenantId: ['tenant.id'],
    provider: ['gen_ai.provider.name', 'gen_ai.system'],
    model: ['gen_ai.response.model', 'gen_ai.request.model'],
    responseId: ['gen_ai.response.id'],
    finishReason: ['gen_ai.response.finish_reasons', 'gen_ai.response.finish_reason', 'gen_ai.response.stop_reason'],
    inputTokens: usage('input_tokens', 'prompt_tokens'),
    outputTokens: usage('output_tokens', 'completion_tokens'),
    cacheReadTokens: usage(
      'cache_read.input_tokens',
      'cache_read_input_tokens',
      'cache_read_tokens',
      'details.cache_read_tokens',
      'details.cache_read_input_tokens',
      'input_cached_tokens',
      'input_tokens.cached',
      'cached_input_tokens',
    ),
    cacheWriteTokens: usage(
      'cache_write.input_tokens',
      'cache_creation.input_tokens',
      'cache_creation_input_tokens',
      'cache_write_input_tokens',
      'cache_write_tokens',
      'details.cache_write_tokens',
      'details.cache_creation_input_tokens',
      'input_cache_creation',
    ),
    reasoningTokens: usage(
      'reasoning.output_tokens',
      'reasoning_tokens',
      'details.reasoning_tokens',
      'details.thoughts_tokens',
      'experimental.reasoning_tokens',
    ),
    totalTokens: usage('total_tokens'),
    costUsd: [...usage('cost'), 'operation.cost'],
    tool: ['gen_ai.tool.name'],
    toolCallId: ['gen_ai.tool.call.id', 'gen_ai.tool.call_id'],
    errorType: ['error.type'],
  },
  content: {
    input: [
      'gen_ai.input.messages',
      'gen_ai.tool.call.arguments',
      'gen_ai.retrieval.query.text',
      'gen_ai.memory.query.text',
    ],
    output: ['gen_ai.output.messages', 'gen_ai.tool.call.result', 'gen_ai.memory.records'],
    system: ['gen_ai.system_instructions'],
    tools: ['gen_ai.tool.definitions', 'gen_ai.request.available_tools', 'gen_ai.agent.tools'],
    documents: ['gen_ai.retrieval.documents'],
    matched: ['gen_ai.guardrail.input'],
    rewritten: ['gen_ai.guardrail.output'],
    payload: ['gen_ai.evaluation.explanation', 'exception.message', 'error.message'],
  },
  events: { 'gen_ai.client.inference.operation.details': 'attributes' },
  refine(record) {
    const { facts, attributes } = record;
    if (facts.kind === 'memory') {
      const writes = MEMORY_WRITES.includes(textAttribute(attributes, 'gen_ai.operation.name') ?? '');
      facts.memoryOperation ??= writes ? 'write' : 'read';
    }
    if (facts.kind === 'retrieval')
      facts.retrieval ??= scoredDocuments(findAttribute(attributes, 'gen_ai.retrieval.documents'));
    if (facts.kind === 'guardrail') facts.decisions ??= [guardrailDecision(record)];
    if (record.name === EVALUATION) addEvaluation(record, attributes);
    for (const event of record.events) if (event.name === EVALUATION) addEvaluation(record, event.attributes);
  },
};

const EVALUATION = 'gen_ai.evaluation.result';

function addEvaluation({ facts }: TraceRecord, attributes: Attribute[]): void {
  (facts.evaluations ??= []).push({
    name: textAttribute(attributes, 'gen_ai.evaluation.name') ?? '',
    score: numberAttribute(attributes, 'gen_ai.evaluation.score.value'),
    label: textAttribute(attributes, 'gen_ai.evaluation.score.label'),
  });
}

/** An action says what was enforced, so it is trusted over `triggered`, which may only mean that the check ran. */
export function guardrailDecision({ attributes, name }: TraceRecord): Decision {
  const text = (key: string): string | undefined => textAttribute(attributes, key);
  const triggered =
    flagAttribute(attributes, 'gen_ai.guardrail.triggered') ??
    flagAttribute(attributes, 'guardrail.triggered') ??
    flagAttribute(attributes, 'triggered');
  const stated =
    text('gen_ai.guardrail.action') ?? text('gen_ai.security.action.type') ?? text('gen_ai.guardrail.status');
  return {
    kind: 'guardrail',
    verdict: stated === undefined && triggered !== undefined ? (triggered ? 'deny' : 'allow') : verdictOf(stated),
    policy: text('gen_ai.guardrail.name') ?? text('guardrail.name') ?? text('name') ?? name,
    reason: text('gen_ai.guardrail.reason'),
  };
}
