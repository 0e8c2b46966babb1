import { numberAttribute, textAttribute } from '../../model/attributes.js';
import { asList, at } from '../content/values.js';
import type { Dialect, Unwrap } from './dialect.js';

/** The oldest format keeps a call's input and its output in one list of events. */
export const splitEvents: Unwrap = (events, _, role) =>
  asList(events).filter((event) => (at(event, 'event.name') === 'gen_ai.choice') === (role === 'output'));

export const pydanticAi: Dialect = {
  name: 'pydantic-ai',
  scope: /^pydantic-ai/,
  prefixes: ['pydantic_ai.'],
  own: {
    facts: { agent: ['agent_name'], model: ['model_name'], operationId: ['gen_ai.agent.call.id'] },
    content: {
      input: ['tool_arguments', 'events', 'pydantic_ai.all_messages'],
      output: ['final_result', 'tool_response', 'events'],
      payload: ['all_messages_events'],
    },
  },
  unwrap: {
    events: splitEvents,
    // The agent's span has the whole history. This run's request is what comes before its first reply.
    'pydantic_ai.all_messages': (history, { attributes }) => {
      const messages = asList(history).slice(numberAttribute(attributes, 'pydantic_ai.new_message_index') ?? 0);
      const replyAt = messages.findIndex((message) => at(message, 'role') === 'assistant');
      return replyAt < 0 ? messages : messages.slice(0, replyAt);
    },
  },
  refine({ facts, name, attributes }) {
    if (facts.kind === 'other' && facts.agent !== undefined && /^(?:agent|\S+) run$/.test(name)) facts.kind = 'agent';
    const deferral = facts.tool !== undefined && textAttribute(attributes, 'pydantic_ai.tool.deferral.name');
    if (!deferral) return;
    facts.outcome ??= 'waiting';
    facts.outcomeReason ??= deferral;
    if (deferral === 'ApprovalRequired') facts.decisions ??= [{ kind: 'approval', verdict: 'escalate' }];
    else facts.incidents ??= [{ type: 'wait', rule: deferral }];
  },
};
