import { findAttribute } from '../../model/attributes.js';
import { objectMember, readUsage } from '../describe/embedded-json.js';
import type { Dialect } from './dialect.js';

const key = (name: string): string => `gcp.vertex.agent.${name}`;
const OLD_AGENT_SPAN = /^agent_run \[(.+)\]$/;

export const googleAdk: Dialect = {
  name: 'google-adk',
  scope: /^gcp\.vertex\.agent$/,
  prefixes: [key('')],
  facts: {
    sessionId: [key('session_id')],
    userId: ['kagent.user_id'],
    // Not the run's id: an agent that is used as a tool has an invocation of its own.
    operationId: [key('invocation_id')],
  },
  content: {
    input: [key('tool_call_args'), key('llm_request')],
    output: [key('tool_response'), key('llm_response')],
    payload: [key('data')],
  },
  refine({ facts, name, attributes }) {
    // It names itself here, whoever serves the model.
    if (facts.provider === 'gcp.vertex.agent') facts.provider = undefined;
    if (name === 'call_llm') {
      facts.kind = 'model';
      // Only the response has the cached and thinking tokens, and the total that shows whether output includes those.
      const usage = objectMember(findAttribute(attributes, key('llm_response')), 'usage_metadata');
      readUsage(facts, usage);
      const thoughts = facts.reasoningTokens ?? 0;
      const apart =
        facts.totalTokens === undefined && findAttribute(attributes, 'gen_ai.usage.experimental.reasoning_tokens');
      if (apart && facts.outputTokens !== undefined) facts.outputTokens += thoughts;
    } else if (name.startsWith('execute_tool (merged')) {
      facts.kind = 'other';
      facts.tool = facts.inputLength = facts.outputLength = undefined;
    } else if (facts.kind === 'tool') {
      // With capture off, every call's arguments are `{}`.
      facts.inputLength ||= undefined;
    } else if (name.startsWith('agent_run [')) {
      facts.kind = 'agent';
      facts.agent ??= OLD_AGENT_SPAN.exec(name)?.[1];
    }
  },
};
