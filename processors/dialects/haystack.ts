import { findAttribute, textAttribute } from '../../model/attributes.js';
import { objectMember, readUsage, scoredDocuments, textMember } from '../describe/embedded-json.js';
import { normaliseFinishReason } from '../finish-reason.js';
import type { Dialect } from './dialect.js';

/** Haystack's own tracing. A component's class tells its kind. Models and usage are only in the content, if that is on. */
export const haystack: Dialect = {
  name: 'haystack',
  names: /^haystack\./,
  content: {
    input: ['haystack.component.input', 'haystack.agent.input', 'haystack.pipeline.input_data'],
    output: ['haystack.component.output', 'haystack.agent.output', 'haystack.pipeline.output_data'],
    tools: ['haystack.agent.tools'],
  },
  refine({ facts, attributes, name }) {
    const type = textAttribute(attributes, 'haystack.component.type') ?? '';
    const output = findAttribute(attributes, 'haystack.component.output');
    if (name.endsWith('pipeline.run')) {
      facts.kind = 'run';
    } else if (name === 'haystack.agent.run') {
      facts.kind = 'agent';
    } else if (type.endsWith('Generator') || type.endsWith('Embedder')) {
      facts.kind = type.endsWith('Generator') ? 'model' : 'embedding';
      facts.model ??= textMember(output, 'model');
      facts.finishReason ??= normaliseFinishReason(textMember(output, 'finish_reason'));
      readUsage(facts, objectMember(output, 'usage'));
    } else if (type.endsWith('Retriever') || type.endsWith('Ranker')) {
      facts.kind = 'retrieval';
      facts.retrieval ??= scoredDocuments(output);
    } else if (type === 'ToolInvoker') {
      facts.kind = 'tool';
      facts.tool ??= textMember(output, 'tool_name') ?? textAttribute(attributes, 'haystack.component.name');
    }
  },
};
