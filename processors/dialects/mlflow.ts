import { findAttribute, textAttribute } from '../../model/attributes.js';
import { decoded } from '../content/values.js';
import { objectAttribute, readUsage, textMember } from '../describe/embedded-json.js';
import type { Dialect } from './dialect.js';

/** MLflow Tracing. Each value is JSON, so a name can come in quotes. */
export const mlflow: Dialect = {
  name: 'mlflow',
  prefixes: ['mlflow.span'],
  kinds: {
    'mlflow.spanType': {
      workflow: 'run',
      agent: 'agent',
      llm: 'model',
      chat_model: 'model',
      embedding: 'embedding',
      tool: 'tool',
      retriever: 'retrieval',
      reranker: 'retrieval',
      memory: 'memory',
      guardrail: 'guardrail',
      evaluator: 'evaluation',
    },
  },
  content: { input: ['mlflow.spanInputs'], output: ['mlflow.spanOutputs'], tools: ['mlflow.chat.tools'] },
  refine({ facts, attributes }) {
    const name = (key: string): string | undefined => {
      const value = decoded(textAttribute(attributes, key));
      return typeof value === 'string' ? value : undefined;
    };
    readUsage(facts, objectAttribute(attributes, 'mlflow.chat.tokenUsage'));
    if (facts.kind !== 'model' && facts.kind !== 'embedding') return;
    facts.provider ??= name('mlflow.llm.provider');
    facts.model ??= name('mlflow.llm.model') ?? textMember(findAttribute(attributes, 'mlflow.spanInputs'), 'model');
  },
};
