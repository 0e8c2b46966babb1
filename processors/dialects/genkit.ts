import { findAttribute, textAttribute } from '../../model/attributes.js';
import { objectMember, readUsage, textMember } from '../describe/embedded-json.js';
import { normaliseFinishReason } from '../finish-reason.js';
import type { Dialect } from './dialect.js';

export const genkit: Dialect = {
  name: 'genkit',
  prefixes: ['genkit:'],
  kinds: {
    'genkit:metadata:subtype': {
      flow: 'run',
      agent: 'agent',
      model: 'model',
      embedder: 'embedding',
      tool: 'tool',
      'tool.v2': 'tool',
      retriever: 'retrieval',
      reranker: 'retrieval',
      evaluator: 'evaluation',
    },
  },
  facts: { sessionId: ['genkit:sessionId'], threadId: ['genkit:threadName'] },
  content: { input: ['genkit:input'], output: ['genkit:output'] },
  refine({ facts, attributes }) {
    if (facts.kind !== 'model' && facts.kind !== 'embedding') return;
    const response = findAttribute(attributes, 'genkit:output');
    facts.model ??= textAttribute(attributes, 'genkit:name');
    facts.finishReason ??= normaliseFinishReason(textMember(response, 'finishReason'));
    readUsage(facts, objectMember(response, 'usage'));
  },
};
