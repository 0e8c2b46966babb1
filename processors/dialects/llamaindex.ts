import { Facts } from '../../model/facts.js';
import { at } from '../content/values.js';
import type { Dialect } from './dialect.js';

/** Methods of a model's class that only build its request or check its reply. */
const NOT_A_CALL = /\._(?:prepare|validate)_/;

/** LlamaIndex through OpenInference, which gives a span the kind of the class whose method it traces. */
export const llamaIndex: Dialect = {
  name: 'llamaindex',
  scope: /^openinference\.instrumentation\.llama_index/,
  unwrap: {
    'input.value': (input, { facts }) =>
      facts.kind === 'tool' && !at(input, 'args') ? at(input, 'kwargs') : undefined,
    'output.value': (output, { facts }) => (facts.kind === 'tool' ? at(output, 'raw_output') : undefined),
  },
  refine({ facts, name }) {
    if (NOT_A_CALL.test(name)) Object.assign(facts, new Facts(), { source: facts.source, usageScope: 'ignored' });
  },
};
