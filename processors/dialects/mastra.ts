import type { Dialect } from './dialect.js';

/** Mastra writes the GenAI form for model and tool calls, and keys of its own for the rest. */
export const mastra: Dialect = {
  name: 'mastra',
  prefixes: ['mastra.span.type'],
  facts: {
    sessionId: ['mastra.metadata.sessionId'],
    threadId: ['mastra.metadata.threadId'],
    userId: ['mastra.metadata.userId', 'mastra.metadata.resourceId'],
  },
  content: {
    input: ['mastra.agent_run.input', 'mastra.workflow_run.input'],
    output: ['mastra.agent_run.output', 'mastra.workflow_run.output'],
    payload: ['model_step', 'model_chunk', 'workflow_step', 'processor_run'].flatMap((type) => [
      `mastra.${type}.input`,
      `mastra.${type}.output`,
    ]),
  },
};
