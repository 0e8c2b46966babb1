import { findAttribute } from '../../model/attributes.js';
import { objectAttribute, readUsage, scoredDocuments } from '../describe/embedded-json.js';
import type { Dialect } from './dialect.js';

const metadata = (...names: string[]): string[] => names.map((name) => `langsmith.metadata.${name}`);

/** Its inputs and outputs are in `gen_ai.prompt` and `gen_ai.completion`, for every kind of span. */
export const langSmith: Dialect = {
  name: 'langsmith',
  shared: true,
  prefixes: ['langsmith.'],
  kinds: {
    'langsmith.span.kind': {
      llm: 'model',
      embedding: 'embedding',
      tool: 'tool',
      retriever: 'retrieval',
      chain: 'other',
      prompt: 'other',
      parser: 'other',
    },
  },
  facts: {
    sessionId: metadata('thread_id', 'session_id', 'conversation_id'),
    threadId: metadata('thread_id'),
    userId: metadata('user_id'),
    version: metadata('revision_id'),
    provider: metadata('ls_provider'),
  },
  own: { facts: { model: metadata('ls_model_name') } },
  refine({ facts, attributes, name, parentSpanId }) {
    if (facts.kind === 'other' && !parentSpanId) facts.runName ??= name;
    if (facts.kind === 'retrieval') facts.retrieval ??= scoredDocuments(findAttribute(attributes, 'gen_ai.completion'));
    if (facts.kind !== 'model') return;
    readUsage(facts, objectAttribute(attributes, 'langsmith.usage_metadata'));
    readUsage(facts, objectAttribute(attributes, 'gen_ai.usage.input_token_details'));
    readUsage(facts, objectAttribute(attributes, 'gen_ai.usage.output_token_details'));
  },
};
