import { describe, expect, test } from 'vitest';
import { attributeMapSchema } from '../../processors/dialects/mapped.js';
import { json, runOf, SKY, WORDS } from './support.js';

const indexed = (prefix: string, items: object[]) =>
  Object.fromEntries(
    items.flatMap((item, index) => Object.entries(item).map(([key, value]) => [`${prefix}.${index}.${key}`, value])),
  );

test('OpenInference', () => {
  const kind = (name: string, more = {}) => ({ 'openinference.span.kind': name, ...more });
  const run = runOf([
    { id: 'graph', attributes: kind('CHAIN', { 'input.value': json({ state: 1 }), 'session.id': 's' }) },
    { id: 'a', parent: 'graph', ms: 900, attributes: kind('AGENT', { 'graph.node.id': 'helper' }) },
    {
      id: 'sky',
      parent: 'a',
      attributes: kind('TOOL', { 'input.value': '{"at":1}', 'output.value': 'wet', 'tool.parameters': '{}' }),
    },
    {
      id: 'r',
      parent: 'a',
      attributes: kind('RERANKER', {
        ...indexed('reranker.input_documents', [{ 'document.id': 'd' }, { 'document.id': 'e' }]),
        ...indexed('reranker.output_documents', [
          { 'document.id': 'e', 'document.score': 0.7, 'document.content': 'Rainy' },
        ]),
      }),
    },
    { id: 'tripped', parent: 'a', attributes: kind('GUARDRAIL', { 'guardrail.triggered': true }) },
    { id: 'silent', parent: 'a', attributes: kind('GUARDRAIL') },
    {
      id: 'c',
      parent: 'a',
      attributes: kind('LLM', {
        'llm.invocation_parameters': json({ model: 'gpt-4o' }),
        'llm.token_count.prompt': 10,
        'llm.token_count.prompt_details.cache_read': 4,
        'llm.cost.total': 0.5,
        'output.value': json({ choices: [{ finish_reason: 'length' }] }),
        ...indexed('llm.input_messages', [
          {
            'message.role': 'user',
            'message.contents.0.message_content.type': 'text',
            'message.contents.0.message_content.text': 'Rain?',
          },
        ]),
        ...indexed('llm.output_messages', [{ 'message.role': 'assistant', 'message.content': 'Yes.' }]),
        ...indexed('llm.tools', [{ 'tool.json_schema': json({ type: 'function', function: { name: 'sky' } }) }]),
        ...indexed('evaluations', [{ 'evaluation.name': 'tone', 'evaluation.label': 'fine' }]),
      }),
    },
  ]);
  expect(run).toMatchObject({
    ...WORDS,
    tools: SKY,
    name: 'graph',
    agents: ['helper'],
    offeredTools: ['sky'],
    sessionId: 's',
  });
  expect(run.modelCalls).toMatchObject([
    { model: 'gpt-4o', usage: { cacheReadTokens: 4, costUsd: 0.5 }, step: { finishReason: 'length' } },
  ]);
  expect(run.decisions.map(({ policy, verdict }) => [policy, verdict])).toEqual([
    ['tripped', 'deny'],
    ['silent', 'unknown'],
  ]);
  expect(run.step('r').retrieval).toEqual({ candidates: 2, admitted: 1, topScore: 0.7 });
  expect(run.text('r').documents).toMatchObject([{ id: 'e', text: 'Rainy', score: 0.7 }]);
  expect(run.evaluations).toMatchObject([{ name: 'tone', label: 'fine' }]);
});

test('OpenLLMetry', () => {
  const entity = (kind: string, name: string, input: unknown, output: unknown) => ({
    'traceloop.span.kind': kind,
    'traceloop.workflow.name': 'forecast',
    'traceloop.entity.name': name,
    'traceloop.entity.input': json(input),
    'traceloop.entity.output': json(output),
    'traceloop.association.properties.user_id': 'u',
  });
  const guard = (name: string, status: string) => ({
    'gen_ai.guardrail.name': name,
    'gen_ai.guardrail.status': status,
  });
  const run = runOf([
    { id: 'w', attributes: entity('workflow', 'forecast', { args: ['Rain?'], kwargs: {} }, 'Yes.') },
    { id: 't', parent: 'w', attributes: entity('tool', 'sky', { args: [], kwargs: { at: 1 } }, 'wet') },
    {
      id: 'c',
      parent: 'w',
      attributes: {
        'llm.request.type': 'chat',
        'gen_ai.usage.prompt_tokens': 5,
        ...indexed('gen_ai.completion', [
          { role: 'assistant', finish_reason: 'tool_calls', 'tool_calls.0.name': 'sky' },
        ]),
      },
    },
    { id: 'guardrail.run', parent: 'w', attributes: guard('all', 'FAILED') },
    { id: 'g1', parent: 'guardrail.run', attributes: guard('pii', 'PASSED') },
    { id: 'g2', parent: 'guardrail.run', attributes: guard('tone', 'FAILED') },
  ]);
  expect(run).toMatchObject({
    ...WORDS,
    tools: SKY,
    name: 'forecast',
    userId: 'u',
    usage: { inputTokens: 5 },
    issues: 1,
  });
  expect(run.decisions).toMatchObject([
    { policy: 'pii', verdict: 'allow' },
    { policy: 'tone', verdict: 'deny' },
  ]);
  expect(run.text('c').outputMessages[0].parts).toMatchObject([{ type: 'tool_call', name: 'sky' }]);
});

test('Langfuse, whose token buckets do not overlap', () => {
  const observed = (type: string, more: Record<string, unknown>) =>
    Object.fromEntries(Object.entries({ type, ...more }).map(([key, value]) => [`langfuse.observation.${key}`, value]));
  const run = runOf([
    {
      id: 'root',
      attributes: {
        ...observed('span', {}),
        'langfuse.trace.name': 'forecast',
        'langfuse.trace.input': json({ question: 'Rain?' }),
        'langfuse.trace.output': '"Yes."',
      },
    },
    { id: 'sky', parent: 'root', attributes: observed('tool', { input: '{"at":1}', output: 'wet', level: 'ERROR' }) },
    { id: 'check', parent: 'root', attributes: observed('guardrail', {}) },
    {
      id: 'c',
      parent: 'root',
      attributes: observed('generation', {
        'model.name': 'gpt-4o',
        usage_details: json({ input: 60, input_cached_tokens: 40, output: 5, output_reasoning_tokens: 3, total: 108 }),
        cost_details: json({ input: 1, output: 2 }),
      }),
    },
  ]);
  expect(run).toMatchObject({ ...WORDS, tools: SKY, name: 'forecast', issues: 1, decisions: [{ verdict: 'unknown' }] });
  expect(run.usage).toMatchObject({
    inputTokens: 100,
    cacheReadTokens: 40,
    outputTokens: 8,
    reasoningTokens: 3,
    costUsd: 3,
  });
});

test('LangSmith, whose operation names mislead', () => {
  const of = (kind: string, operation: string, input: unknown, output: unknown) => ({
    'langsmith.span.kind': kind,
    'gen_ai.operation.name': operation,
    'gen_ai.prompt': json(input),
    'gen_ai.completion': json(output),
  });
  const question = { type: 'human', content: 'Rain?' };
  const run = runOf([
    {
      id: 'graph',
      attributes: {
        ...of('chain', 'chain', { messages: [question] }, { messages: [question, { type: 'ai', content: 'Yes.' }] }),
        'langsmith.metadata.thread_id': 's',
      },
    },
    { id: 'p', parent: 'graph', attributes: of('prompt', 'chat', {}, {}) },
    {
      id: 'r',
      parent: 'graph',
      attributes: of('retriever', 'embeddings', { query: 'rain' }, { documents: [{ page_content: 'Rainy' }] }),
    },
    { id: 'sky', parent: 'graph', attributes: of('tool', 'execute_tool', { at: 1 }, 'wet') },
    {
      id: 'c',
      parent: 'graph',
      attributes: {
        ...of('LLM', 'chat', {}, {}),
        'langsmith.usage_metadata': json({ input_tokens: 9, output_tokens: 2, input_token_details: { cache_read: 4 } }),
      },
    },
  ]);
  expect(run).toMatchObject({
    ...WORDS,
    tools: SKY,
    name: 'graph',
    sessionId: 's',
    modelCallCount: 1,
    usage: { inputTokens: 9, cacheReadTokens: 4 },
  });
  expect(run.text('r').documents).toMatchObject([{ text: 'Rainy' }]);
});

describe("the user's own keys", () => {
  test('fill any field, and win over the dialects', () => {
    const attributes = attributeMapSchema.parse({
      kind: { 'app.step': { llm: 'model', action: 'tool' } },
      goal: 'app.question',
      answer: ['app.reply', 'app.text'],
      input: 'app.args',
      output: 'app.result',
      input_tokens: 'app.in',
      model: 'app.model',
      session_id: 'app.chat',
    });
    const specs = [
      { id: 'root', attributes: { 'app.chat': 's', 'session.id': 'other', 'app.question': 'Rain?' } },
      { id: 'sky', parent: 'root', attributes: { 'app.step': 'action', 'app.args': '{"at":1}', 'app.result': 'wet' } },
      {
        id: 'c',
        parent: 'root',
        attributes: { 'app.step': 'LLM', 'app.model': 'gpt-4o-mini', 'app.in': '1000000', 'app.text': 'Yes.' },
      },
    ];
    expect(runOf(specs, 'app', { attributes })).toMatchObject({
      ...WORDS,
      tools: SKY,
      sessionId: 's',
      usage: { costUsd: 0.15 },
    });
  });

  test.each([{ gaol: 'x' }, { goal: 3 }, { kind: { key: { llm: 'modle' } } }])('%j is refused', (map) => {
    expect(attributeMapSchema.safeParse(map).success).toBe(false);
  });
});
