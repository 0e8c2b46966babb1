import type { Dialect } from './dialect.js';

/** LiveKit Agents writes the GenAI form for model calls. With keys of its own alone, it needs no claim on a record. */
export const liveKit: Dialect = {
  name: 'livekit',
  meanings: { errorType: { 'lk.function_tool.is_error': { true: 'tool_error' } } },
  facts: {
    agent: ['lk.agent_label'],
    sessionId: ['lk.room_name'],
    tool: ['lk.function_tool.name'],
    toolCallId: ['lk.function_tool.id'],
  },
  content: {
    input: ['lk.user_input', 'lk.function_tool.arguments'],
    output: ['lk.response.text', 'lk.function_tool.output'],
    system: ['lk.instructions'],
    tools: ['lk.function_tools'],
    toolCalls: ['lk.response.function_calls'],
    payload: ['lk.chat_ctx', 'lk.user_transcript', 'lk.input_text'],
  },
};
