import { textAttribute } from '../../model/attributes.js';
import { textMember } from '../describe/embedded-json.js';
import { normaliseFinishReason } from '../finish-reason.js';
import type { Dialect } from './dialect.js';

const CHOICE = 'gen_ai.choice';

/** The GenAI conventions before 1.37: content in plain or indexed attributes, in span events, or a log record a message. */
export const otelGenAiOlder: Dialect = {
  name: 'otel-genai',
  shared: true,
  names: /^gen_ai\.choice$/,
  facts: {
    // Semantic Kernel's first spelling.
    inputTokens: ['gen_ai.response.prompt_tokens'],
    outputTokens: ['gen_ai.response.completion_tokens'],
    finishReason: ['gen_ai.completion.0.finish_reason'],
  },
  content: {
    input: ['gen_ai.prompt', 'gen_ai.prompt.*', 'gen_ai.content.prompt', 'gen_ai.tool.args', 'gen_ai.tool.input'],
    output: ['gen_ai.completion', 'gen_ai.completion.*', 'gen_ai.content.completion', 'gen_ai.tool.output'],
  },
  events: {
    'gen_ai.system.message': 'input',
    'gen_ai.user.message': 'input',
    'gen_ai.assistant.message': 'input',
    'gen_ai.tool.message': 'input',
    [CHOICE]: 'output',
  },
  refine({ facts, name, body, events }) {
    const choice = events.find((event) => event.name === CHOICE);
    const reason = choice && textAttribute(choice.attributes, 'finish_reason');
    facts.finishReason ??= normaliseFinishReason(name === CHOICE ? textMember(body, 'finish_reason') : reason);
  },
};
