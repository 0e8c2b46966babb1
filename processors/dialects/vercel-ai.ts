import { findAttribute } from '../../model/attributes.js';
import type { TraceRecord } from '../../model/record.js';
import type { Kind } from '../../model/vocabulary.js';
import { at, isObject } from '../content/values.js';
import { objectAttribute, readUsage } from '../describe/embedded-json.js';
import { addCacheToInput } from '../usage.js';
import type { Dialect } from './dialect.js';

const usage = (...names: string[]): string[] => names.map((name) => `ai.usage.${name}`);
const custom = (name: string): string[] => [`ai.telemetry.metadata.${name}`, `ai.settings.context.${name}`];

const OPERATIONS: Record<string, Kind> = { 'ai.toolCall': 'tool' };
for (const call of ['generateText', 'streamText', 'generateObject', 'streamObject']) {
  OPERATIONS[`ai.${call}`] = 'agent';
  OPERATIONS[`ai.${call}.${call.startsWith('stream') ? 'doStream' : 'doGenerate'}`] = 'model';
}
for (const call of ['embed', 'embedMany']) OPERATIONS[`ai.${call}`] = OPERATIONS[`ai.${call}.doEmbed`] = 'embedding';
OPERATIONS['ai.rerank'] = 'retrieval';

/** The AI SDK's `ai.*` form. Version 7 can send the GenAI form instead, with a few of these keys beside it. */
export const vercelAi: Dialect = {
  name: 'vercel-ai',
  prefixes: ['ai.operationId', 'ai.usage.'],
  kinds: { 'ai.operationId': OPERATIONS },
  facts: {
    agent: ['ai.telemetry.functionId'],
    sessionId: [...custom('sessionId'), ...custom('threadId')],
    threadId: custom('threadId'),
    userId: custom('userId'),
    tenantId: custom('tenantId'),
    requestId: custom('requestId'),
    model: ['ai.response.model', 'ai.model.id'],
    provider: ['ai.model.provider'],
    responseId: ['ai.response.id'],
    finishReason: ['ai.response.finishReason', 'ai.finishReason'],
    inputTokens: usage('inputTokens', 'promptTokens', 'tokens'),
    outputTokens: usage('outputTokens', 'completionTokens'),
    cacheReadTokens: usage('inputTokenDetails.cacheReadTokens', 'cachedInputTokens'),
    cacheWriteTokens: usage('inputTokenDetails.cacheWriteTokens'),
    reasoningTokens: usage('outputTokenDetails.reasoningTokens', 'reasoningTokens'),
    totalTokens: usage('totalTokens'),
    tool: ['ai.toolCall.name'],
    toolCallId: ['ai.toolCall.id'],
  },
  content: {
    input: ['ai.prompt.messages', 'ai.prompt', 'ai.toolCall.args', 'ai.toolCall.input'],
    output: [
      'ai.response.text',
      'ai.response.object',
      'ai.result.text',
      'ai.result.object',
      'ai.toolCall.result',
      'ai.toolCall.output',
    ],
    reasoning: ['ai.response.reasoning'],
    toolCalls: ['ai.response.toolCalls', 'ai.result.toolCalls'],
    tools: ['ai.prompt.tools'],
    payload: ['ai.value', 'ai.values', 'ai.embedding', 'ai.embeddings', 'ai.documents'],
  },
  refine(record) {
    if (record.facts.kind === 'model') readProviderMetadata(record);
  },
};

/** Before version 6, cached tokens and a gateway's cost are only here. */
function readProviderMetadata({ facts, attributes }: TraceRecord): void {
  const metadata = objectAttribute(attributes, 'ai.response.providerMetadata');
  for (const provider of Object.values(metadata ?? {})) {
    if (!isObject(provider)) continue;
    readUsage(facts, provider.usage ?? provider.usageMetadata);
    readUsage(facts, provider);
  }
  // Until then, too, the input count was Anthropic's own, which leaves the cache out.
  if (!facts.provider?.includes('anthropic') || findAttribute(attributes, 'ai.usage.inputTokenDetails.noCacheTokens'))
    return;
  const uncached = at(metadata, 'anthropic', 'usage', 'input_tokens');
  if (uncached === undefined || uncached === facts.inputTokens) addCacheToInput(facts);
}
