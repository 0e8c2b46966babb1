import { findAttribute, numberAttribute, perKey, textAttribute } from '../../model/attributes.js';
import type { Evaluation } from '../../model/facts.js';
import type { TraceRecord } from '../../model/record.js';
import { funnelOf, textMember } from '../describe/embedded-json.js';
import { normaliseFinishReason } from '../finish-reason.js';
import { costFromParts } from '../usage.js';
import type { Dialect } from './dialect.js';
import { guardrailDecision } from './otel-genai.js';

const tokens = (...names: string[]): string[] => names.map((name) => `llm.token_count.${name}`);

export const openInference: Dialect = {
  name: 'openinference',
  shared: true,
  prefixes: ['openinference.span.kind'],
  kinds: {
    'openinference.span.kind': {
      llm: 'model',
      decision: 'model',
      embedding: 'embedding',
      agent: 'agent',
      tool: 'tool',
      retriever: 'retrieval',
      reranker: 'retrieval',
      guardrail: 'guardrail',
      evaluator: 'evaluation',
      chain: 'other',
      prompt: 'other',
    },
  },
  facts: {
    agent: ['agent.name'],
    model: [
      ...['llm.response.model_name', 'llm.model_name', 'llm.request.model_name'],
      ...['embedding.model_name', 'reranker.model_name', 'decision.model_name'],
    ],
    provider: ['llm.provider', 'llm.system'],
    finishReason: ['llm.finish_reason'],
    inputTokens: [...tokens('prompt'), 'decision.token_count.input'],
    outputTokens: [...tokens('completion'), 'decision.token_count.output'],
    cacheReadTokens: tokens('prompt_details.cache_read', 'prompt_details.cache_input'),
    cacheWriteTokens: tokens('prompt_details.cache_write'),
    reasoningTokens: tokens('completion_details.reasoning'),
    totalTokens: tokens('total'),
    costUsd: ['llm.cost.total'],
    tool: ['tool.name'],
    toolCallId: ['tool.id', 'tool_call.id'],
  },
  content: {
    input: ['llm.input_messages.*', 'llm.prompts', 'reranker.query', 'input.value'],
    output: ['llm.output_messages.*', 'output.value'],
    template: ['llm.prompt_template.template'],
    tools: ['llm.tools.*'],
    documents: ['retrieval.documents.*', 'reranker.output_documents.*'],
    payload: [
      ...['llm.prompts.*', 'llm.prompt_template.variables', 'llm.function_call'],
      ...['embedding.embeddings.*', 'reranker.input_documents.*'],
    ],
  },
  refine(record) {
    const { facts, attributes } = record;
    if (facts.kind === 'model') {
      refineModelCall(record);
    } else if (facts.kind === 'agent') {
      facts.agent ??= textAttribute(attributes, 'graph.node.name') ?? textAttribute(attributes, 'graph.node.id');
    } else if (facts.kind === 'guardrail') {
      facts.decisions ??= [guardrailDecision(record)];
    } else if (facts.kind === 'retrieval') {
      noteDocuments(record);
    } else if (facts.kind === 'other' && !record.parentSpanId) {
      // The outermost chain is the graph or the pipeline.
      facts.runName ??= record.name;
    }
    noteEvaluations(record);
  },
};

function refineModelCall({ facts, attributes }: TraceRecord): void {
  facts.model ??= textMember(findAttribute(attributes, 'llm.invocation_parameters'), 'model');
  const promptCost = numberAttribute(attributes, 'llm.cost.prompt');
  if (promptCost !== undefined) costFromParts(facts, promptCost, numberAttribute(attributes, 'llm.cost.completion'));
  if (facts.finishReason !== undefined) return;
  const response = findAttribute(attributes, 'output.value');
  facts.finishReason = normaliseFinishReason(
    textMember(response, 'finish_reason') ?? textMember(response, 'stop_reason'),
  );
}

const DOCUMENT = /^(retrieval\.|reranker\.input_|reranker\.output_)documents\.(\d+)\.document\.(\w+)/;
const documentKey = perKey((name) => DOCUMENT.exec(name) ?? false);

function noteDocuments({ facts, attributes }: TraceRecord): void {
  const [offered, found] = [new Set<string>(), new Set<string>()];
  const scores: number[] = [];
  for (const attribute of attributes) {
    const [, list, index, field] = documentKey(attribute.key) || [];
    if (list === 'reranker.input_') offered.add(index as string);
    else if (list) found.add(index as string);
    if (field === 'score' && list !== 'reranker.input_') scores.push(attribute.number() ?? NaN);
  }
  // With no documents and no query either, capture was off: that is not an empty result.
  if (offered.size + found.size === 0 && !facts.inputLength) return;
  facts.retrieval ??= { ...funnelOf(found.size, scores), candidates: offered.size || found.size };
}

const EVALUATION = /^((?:evaluations|annotations)\.\d+)\.(?:evaluation|annotation)\.(\w+)$/;
const evaluationKey = perKey((name) => EVALUATION.exec(name) ?? false);

function noteEvaluations({ facts, attributes }: TraceRecord): void {
  let byIndex: Map<string, Evaluation> | undefined;
  for (const attribute of attributes) {
    const match = evaluationKey(attribute.key);
    if (!match) continue;
    const [, index, field] = match;
    const evaluation = (byIndex ??= new Map<string, Evaluation>()).get(index) ?? { name: '' };
    byIndex.set(index, evaluation);
    if (field === 'score') evaluation.score = attribute.number();
    else if (field === 'name' || field === 'label') evaluation[field] = attribute.text();
    else attribute.isText = true;
  }
  if (byIndex) facts.evaluations ??= [...byIndex.values()];
}
