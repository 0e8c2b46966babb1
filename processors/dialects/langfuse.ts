import { textAttribute } from '../../model/attributes.js';
import type { Facts } from '../../model/facts.js';
import type { Json } from '../content/values.js';
import { objectAttribute, readUsage } from '../describe/embedded-json.js';
import { usableAmount } from '../describe/fact-readers.js';
import type { Dialect } from './dialect.js';

const observation = (name: string): string => `langfuse.observation.${name}`;

export const langfuse: Dialect = {
  name: 'langfuse',
  shared: true,
  prefixes: ['langfuse.'],
  // The default type, `span`, says nothing.
  kinds: {
    [observation('type')]: {
      generation: 'model',
      embedding: 'embedding',
      agent: 'agent',
      tool: 'tool',
      retriever: 'retrieval',
      guardrail: 'guardrail',
      evaluator: 'evaluation',
      chain: 'other',
      event: 'other',
    },
  },
  meanings: { errorType: { [observation('level')]: { error: 'error' } } },
  facts: {
    runName: ['langfuse.trace.name'],
    version: ['langfuse.version', 'langfuse.release'],
    sessionId: ['langfuse.session.id'],
    userId: ['langfuse.user.id'],
    model: [observation('model.name')],
  },
  content: {
    goal: ['langfuse.trace.input'],
    answer: ['langfuse.trace.output'],
    input: [observation('input')],
    output: [observation('output')],
  },
  refine({ facts, attributes }) {
    if (facts.errorType) facts.outcomeReason ??= textAttribute(attributes, observation('status_message'));
    const usage = objectAttribute(attributes, observation('usage_details'));
    if (usage) readBuckets(facts, usage);
    const cost = objectAttribute(attributes, observation('cost_details'));
    if (cost) facts.costUsd ??= sumOf(cost, /^total$/) ?? sumOf(cost, /./);
  },
};

/** Langfuse's own buckets do not overlap. A provider's usage object is sometimes passed as it came. */
function readBuckets(facts: Facts, usage: Json): void {
  if ('input' in usage || 'output' in usage) {
    facts.inputTokens ??= sumOf(usage, /input/);
    facts.outputTokens ??= sumOf(usage, /output/);
  } else if ('cache_read_input_tokens' in usage || 'cache_creation_input_tokens' in usage) {
    facts.inputTokens ??= sumOf(usage, /input_tokens$/);
  }
  readUsage(facts, usage);
}

function sumOf(figures: Json, names: RegExp): number | undefined {
  const amounts = Object.entries(figures).filter(([name, value]) => names.test(name) && typeof value === 'number');
  return amounts.length > 0 ? usableAmount(amounts.reduce((sum, [, value]) => sum + Number(value), 0)) : undefined;
}
