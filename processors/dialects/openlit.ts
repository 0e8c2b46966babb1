import type { Dialect } from './dialect.js';

export const openLit: Dialect = {
  name: 'openlit',
  scope: /^openlit/,
  own: { kinds: { 'gen_ai.operation.name': { vectordb: 'retrieval', workflow: 'run', agent: 'agent' } } },
  refine({ facts }) {
    // It writes 0 for a model that it has no price for.
    if (facts.costUsd === 0) facts.costUsd = undefined;
  },
};
