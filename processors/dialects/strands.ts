import type { Dialect } from './dialect.js';

/** Strands Agents. Its content is in the older GenAI events, or in the current form on several events. */
export const strands: Dialect = {
  name: 'strands',
  scope: /^strands/,
  prefixes: ['gen_ai.event.start_time'],
  kinds: { 'gen_ai.operation.name': { invoke_swarm: 'run', invoke_graph: 'run' } },
  own: { content: { system: ['system_prompt'] } },
  refine({ facts, name }) {
    // It names itself as the provider.
    if (facts.provider === 'strands-agents') facts.provider = undefined;
    // Its first releases wrote no operation, and named the agent on the model's span too.
    if (facts.kind === 'other' && facts.agent !== undefined && facts.tool === undefined) {
      if (name === 'Model invoke') [facts.kind, facts.agent] = ['model', undefined];
      else if (name === facts.agent) facts.kind = 'agent';
    }
  },
};
