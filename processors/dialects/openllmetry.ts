import { textAttribute } from '../../model/attributes.js';
import type { Dialect } from './dialect.js';

const association = (...names: string[]): string[] => names.map((name) => `traceloop.association.properties.${name}`);

/** Traceloop's instrumentations. LiteLLM writes the same keys. Messages are in the older GenAI forms, or the current one. */
export const openLlmetry: Dialect = {
  name: 'openllmetry',
  shared: true,
  prefixes: ['traceloop.', 'llm.request.type'],
  kinds: {
    'traceloop.span.kind': { workflow: 'run', agent: 'agent', tool: 'tool' },
    'llm.request.type': {
      ...{ chat: 'model', completion: 'model', acompletion: 'model', response: 'model', responses: 'model' },
      ...{ embedding: 'embedding', aembedding: 'embedding', rerank: 'retrieval' },
    },
  },
  facts: {
    runName: ['traceloop.workflow.name'],
    sessionId: association('session_id', 'thread_id'),
    userId: [...association('user_id'), 'llm.user'],
    threadId: association('thread_id'),
    tenantId: association('tenant_id'),
    requestId: association('request_id'),
    correlationId: ['traceloop.correlation.id'],
    model: association('ls_model_name'),
    finishReason: ['llm.response.finish_reason', 'llm.response.stop_reason'],
    reasoningTokens: ['llm.usage.reasoning_tokens'],
    totalTokens: ['llm.usage.total_tokens'],
  },
  content: {
    input: ['traceloop.entity.input', 'gen_ai.task.input', 'mcp.request.argument'],
    output: ['traceloop.entity.output', 'gen_ai.task.output', 'mcp.response.value'],
    template: ['traceloop.prompt.template'],
    tools: ['llm.request.functions.*'],
  },
  refine({ facts, attributes, name }) {
    if (facts.model === 'unknown') facts.model = textAttribute(attributes, association('ls_model_name')[0]);
    if (facts.kind === 'agent') facts.agent ??= entityName();
    else if (facts.kind === 'tool') facts.tool ??= entityName();

    function entityName(): string {
      return textAttribute(attributes, 'traceloop.entity.name') ?? name.replace(/\.(?:agent|tool)$/, '');
    }
  },
};
