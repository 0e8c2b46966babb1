import { findAttribute } from '../../model/attributes.js';
import type { Dialect } from './dialect.js';

/** The bridges from the OpenAI Agents SDK's own tracing. Each writes one of the shared conventions. */
export const openAiAgents: Dialect = {
  name: 'openai-agents',
  scope: /instrumentation[._-]openai[_-]agents/,
  refine({ facts, name, attributes }) {
    // A handoff passes the conversation on, and runs no tool.
    if (facts.kind === 'tool' && (name.startsWith('handoff') || name.endsWith('.handoff'))) facts.kind = 'other';
    // OpenInference calls the whole workflow an agent. Only real agents are nodes of its graph.
    const fromOpenInference = facts.kind === 'agent' && findAttribute(attributes, 'openinference.span.kind');
    if (
      fromOpenInference &&
      facts.agent === undefined &&
      !findAttribute(attributes, 'graph.node.id') &&
      !facts.provider
    ) {
      facts.kind = 'run';
    }
  },
};
