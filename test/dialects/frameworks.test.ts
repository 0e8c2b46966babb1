import { expect, test } from 'vitest';
import { agent, chat, tool } from '../support/otlp.js';
import { answers, asks, json, QUESTION, runOf, SKY, WORDS } from './support.js';

test('CrewAI', () => {
  const crew = 'Crew_57ebb820-0000-4ad5-9159-763387727b59.kickoff';
  const run = runOf(
    [
      {
        id: crew,
        attributes: {
          'openinference.span.kind': 'CHAIN',
          crew_tasks: json([{ description: 'Rain?' }]),
          'output.value': json({ raw: 'Yes.' }),
        },
      },
      {
        id: 't',
        parent: crew,
        attributes: {
          'openinference.span.kind': 'TOOL',
          'tool.name': 'sky',
          'input.value': json({ calling: `tool_name='sky' arguments={"at":1}` }),
          'output.value': 'wet',
        },
      },
      { id: 'Tool Usage', parent: crew, attributes: { tool_name: 'sky' } },
    ],
    'openinference.instrumentation.crewai',
  );
  expect(run).toMatchObject({ ...WORDS, tools: SKY, name: 'Crew' });
});

test('Monocle', () => {
  const of = (type: string, more = {}) => ({
    'monocle_apptrace.version': '1',
    'span.type': type,
    'workflow.name': 'forecast',
    ...more,
  });
  const data = (input: unknown, response: string) => [
    { name: 'data.input', attributes: { input } },
    { name: 'data.output', attributes: { response } },
  ];
  const run = runOf([
    { id: 'w', attributes: of('workflow') },
    {
      id: 't',
      parent: 'w',
      attributes: of('agentic.tool.invocation', { 'entity.1.name': 'sky' }),
      events: data('{"at":1}', 'wet'),
    },
    {
      id: 'c',
      parent: 'w',
      attributes: of('inference', { 'entity.2.name': 'gpt-4o', 'entity.2.type': 'model.llm.gpt-4o' }),
      events: [
        ...data([json({ system: 'Be brief.' }), json({ human: 'Rain?' })], json({ ai: 'Yes.' })),
        { name: 'metadata', attributes: { prompt_tokens: 7 } },
      ],
    },
  ]);
  expect(run).toMatchObject({
    ...WORDS,
    tools: SKY,
    name: 'forecast',
    modelCalls: [{ model: 'gpt-4o', usage: { inputTokens: 7 } }],
  });
});

test('any-agent', () => {
  const run = runOf([
    { id: 'a', attributes: agent('helper', { 'any_agent.version': '1' }) },
    { id: 't', parent: 'a', attributes: tool('sky', { 'gen_ai.tool.args': '{"at":1}', 'gen_ai.output': 'wet' }) },
    {
      id: 'c',
      parent: 'a',
      attributes: {
        'gen_ai.operation.name': 'call_llm',
        'gen_ai.input.messages': json(QUESTION),
        'gen_ai.output': 'Yes.',
        'gen_ai.usage.input_cost': 0.25,
        'gen_ai.usage.output_cost': 0.5,
      },
    },
  ]);
  expect(run).toMatchObject({ ...WORDS, tools: SKY, usage: { costUsd: 0.75 } });
});

test('Semantic Kernel', () => {
  const event = (name: string, content: object) => ({ name, attributes: { 'gen_ai.event.content': json(content) } });
  const attributes = {
    'gen_ai.operation.name': 'chat.completions',
    'gen_ai.response.prompt_tokens': 7,
    'gen_ai.response.finish_reason': 'FinishReason.STOP',
  };
  const events = [
    event('gen_ai.user.message', QUESTION[0]),
    event('gen_ai.choice', { message: { role: 'Assistant', content: 'Yes.' } }),
  ];
  expect(runOf([{ id: 'c', attributes, events }])).toMatchObject({
    ...WORDS,
    modelCalls: [{ usage: { inputTokens: 7 }, step: { finishReason: 'stop' } }],
  });
});

test('Mastra', () => {
  const run = runOf([
    {
      id: 'a',
      attributes: agent('helper', {
        'mastra.span.type': 'agent_run',
        'mastra.agent_run.input': 'Rain?',
        'mastra.agent_run.output': json({ text: 'Yes.', files: [] }),
      }),
    },
    { id: 'c', parent: 'a', attributes: chat(7, 1) },
    { id: 'step', parent: 'c', attributes: { 'gen_ai.operation.name': 'model_step' } },
    {
      id: 't',
      parent: 'step',
      attributes: tool('sky', { 'gen_ai.tool.call.arguments': '{"at":1}', 'gen_ai.tool.call.result': '"wet"' }),
    },
  ]);
  expect(run).toMatchObject({ ...WORDS, tools: SKY, source: 'mastra', modelCallCount: 1 });
});

test('Genkit', () => {
  const action = (subtype: string, name: string, input: unknown, output: unknown) => ({
    'genkit:metadata:subtype': subtype,
    'genkit:name': name,
    'genkit:input': json(input),
    'genkit:output': json(output),
  });
  const run = runOf([
    { id: 'forecast', attributes: action('flow', 'forecast', { city: 1 }, { mm: 4 }) },
    { id: 'sky', parent: 'forecast', attributes: action('tool', 'sky', { at: 1 }, 'wet') },
    {
      id: 'c',
      parent: 'forecast',
      attributes: action(
        'model',
        'googleai/gemini-2.5-flash',
        { messages: [{ role: 'user', content: [{ text: 'Rain?' }] }] },
        {
          message: { role: 'model', content: [{ text: 'Yes.' }] },
          usage: { inputTokens: 42, outputTokens: 17, thoughtsTokens: 3, totalTokens: 62 },
        },
      ),
    },
  ]);
  expect(run).toMatchObject({
    ...WORDS,
    tools: SKY,
    name: 'forecast',
    unpricedCalls: 0,
    usage: { inputTokens: 42, outputTokens: 20 },
  });
});

test('MLflow', () => {
  const of = (type: string, input: unknown, output: unknown) => ({
    'mlflow.spanType': json(type),
    'mlflow.spanInputs': json(input),
    'mlflow.spanOutputs': json(output),
  });
  const run = runOf([
    { id: 'helper', attributes: of('AGENT', { question: 'Rain?' }, 'Yes.') },
    { id: 'sky', parent: 'helper', attributes: of('TOOL', { at: 1 }, 'wet') },
    {
      id: 'c',
      parent: 'helper',
      attributes: { ...of('CHAT_MODEL', { model: 'gpt-4o' }, {}), 'mlflow.chat.tokenUsage': json({ input_tokens: 3 }) },
    },
  ]);
  expect(run).toMatchObject({ ...WORDS, tools: SKY, modelCalls: [{ model: 'gpt-4o', usage: { inputTokens: 3 } }] });
});

test('Haystack', () => {
  const output = {
    replies: [
      { role: 'assistant', content: [{ text: 'Yes.' }], meta: { model: 'gpt-4o', usage: { prompt_tokens: 3 } } },
    ],
  };
  const attributes = {
    'haystack.component.type': 'OpenAIChatGenerator',
    'haystack.component.input': json({ messages: QUESTION }),
    'haystack.component.output': json(output),
  };
  const run = runOf([
    { id: 'haystack.pipeline.run' },
    { id: 'haystack.component.run', parent: 'haystack.pipeline.run', attributes },
  ]);
  expect(run).toMatchObject({ ...WORDS, modelCalls: [{ model: 'gpt-4o', usage: { inputTokens: 3 } }] });
});

test('LiveKit', () => {
  const run = runOf([
    { id: 'agent_turn', attributes: { 'lk.user_input': 'Rain?', 'lk.response.text': 'Yes.' } },
    {
      id: 't',
      parent: 'agent_turn',
      attributes: {
        'lk.function_tool.name': 'sky',
        'lk.function_tool.arguments': '{"at":1}',
        'lk.function_tool.output': 'wet',
        'lk.function_tool.is_error': true,
      },
    },
  ]);
  expect(run).toMatchObject({ ...WORDS, tools: SKY, issues: 1 });
});

test.each([
  ['litellm', 'gen_ai.cost.total_cost'],
  ['openlit.instrumentation.openai', 'gen_ai.usage.cost'],
])("%s's own cost stands, but for the 0 that it writes without a price", (scope, key) => {
  const costs = [0.5, 0].map((cost) =>
    runOf([{ id: 'c', attributes: chat(1e6, 0, { [key]: cost, ...asks('Rain?'), ...answers('Yes.') }) }], scope),
  );
  expect(costs).toMatchObject([{ ...WORDS, usage: { costUsd: 0.5 } }, { usage: { costUsd: 0.15 } }]);
});
