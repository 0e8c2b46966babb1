import { numberAttribute } from '../../model/attributes.js';
import { costFromParts } from '../usage.js';
import type { Dialect } from './dialect.js';

export const anyAgent: Dialect = {
  name: 'any-agent',
  scope: /^any_agent/,
  prefixes: ['any_agent.', 'gen_ai.usage.input_cost'],
  content: { output: ['gen_ai.output'] },
  refine({ facts, attributes }) {
    const cost = (side: string): number | undefined => numberAttribute(attributes, `gen_ai.usage.${side}_cost`);
    costFromParts(facts, cost('input'), cost('output'));
  },
};
