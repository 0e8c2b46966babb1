import { describe, expect, test } from 'vitest';
import { agent, chat, tool } from '../support/otlp.js';
import { answers, asks, json, runOf } from './support.js';

const WORDS = { goal: 'Rain?', answer: 'Yes.' };
const SKY = [['sky', '{"at":1}', 'wet']];
const QUESTION = [{ role: 'user', content: 'Rain?' }];

describe('the AI SDK', () => {
  const call = (more: object) =>
    runOf([
      {
        id: 'c',
        attributes: { 'ai.operationId': 'ai.streamText.doStream', 'ai.model.provider': 'anthropic.messages', ...more },
      },
    ]);
  const metadata = {
    anthropic: {
      usage: {
        input_tokens: 500,
        cache_read_input_tokens: 100,
        cache_creation_input_tokens: 50,
        cache_creation: { ephemeral_1h_input_tokens: 20 },
      },
    },
  };

  test.each([
    [
      'version 4',
      {
        'ai.usage.promptTokens': 500,
        'ai.response.providerMetadata': json({
          anthropic: { cacheReadInputTokens: 100, cacheCreationInputTokens: 50 },
        }),
      },
    ],
    [
      'version 5',
      {
        'ai.usage.inputTokens': 500,
        'ai.usage.cachedInputTokens': 100,
        'ai.response.providerMetadata': json(metadata),
      },
    ],
    ['version 6', { 'ai.usage.inputTokens': 650, 'ai.response.providerMetadata': json(metadata) }],
    [
      'version 7',
      {
        'ai.usage.inputTokens': 650,
        'ai.usage.inputTokenDetails.noCacheTokens': 500,
        'ai.usage.inputTokenDetails.cacheReadTokens': 100,
        'ai.usage.inputTokenDetails.cacheWriteTokens': 50,
      },
    ],
  ])("%s has Anthropic's cache in its input once", (_, attributes) => {
    expect(call(attributes).usage).toMatchObject({ inputTokens: 650, cacheReadTokens: 100, cacheWriteTokens: 50 });
  });

  test('reasoning and tool calls join the reply, which is then no answer', () => {
    const run = call({
      'ai.response.text': 'Let me look.',
      'ai.response.reasoning': 'Hm.',
      'ai.response.toolCalls': json([{ toolCallId: '1', toolName: 'sky', input: '{}' }]),
    });
    expect(run.text('c').outputMessages[0].parts.map(({ type }) => type)).toEqual(['reasoning', 'text', 'tool_call']);
    expect(run.answer).toBeUndefined();
  });

  test("a gateway's cost stands", () => {
    expect(
      call({
        'ai.usage.inputTokens': 5,
        'ai.response.providerMetadata': json({ openrouter: { usage: { cost: 0.25 } } }),
      }).usage.costUsd,
    ).toBe(0.25);
  });
});

describe('Pydantic AI', () => {
  test('its oldest format', () => {
    const events = json([
      { 'event.name': 'gen_ai.user.message', role: 'user', content: 'Rain?' },
      { 'event.name': 'gen_ai.choice', message: { role: 'assistant', content: 'Yes.' } },
    ]);
    const run = runOf(
      [
        {
          id: 'agent run',
          attributes: { agent_name: 'helper', model_name: 'gpt-4o', 'gen_ai.usage.input_tokens': 10 },
        },
        {
          id: 'running tool',
          parent: 'agent run',
          attributes: { 'gen_ai.tool.name': 'sky', tool_arguments: '{"at":1}', tool_response: 'wet' },
        },
        { id: 'c', parent: 'agent run', attributes: chat(10, 2, { events }) },
        { id: 'early', parent: 'c', attributes: chat(10, 2, { 'logfire.span_type': 'pending_span' }) },
      ],
      'pydantic-ai',
    );
    expect(run).toMatchObject({ ...WORDS, tools: SKY, name: 'helper', modelCalls: [{ step: { name: 'c' } }] });
  });

  test('a call that needs approval leaves the run waiting', () => {
    const run = runOf(
      [
        { id: 'a', attributes: agent('helper') },
        { id: 't', parent: 'a', attributes: tool('refund', { 'pydantic_ai.tool.deferral.name': 'ApprovalRequired' }) },
      ],
      'pydantic-ai',
    );
    expect(run).toMatchObject({
      outcome: 'waiting',
      decisions: [{ kind: 'approval', verdict: 'escalate', tool: 'refund' }],
    });
  });
});

test('Google ADK, whose thinking and cached tokens can be in the response alone', () => {
  const key = (name: string) => `gcp.vertex.agent.${name}`;
  const usage_metadata = {
    prompt_token_count: 8,
    candidates_token_count: 1,
    thoughts_token_count: 98,
    cached_content_token_count: 2,
    total_token_count: 107,
  };
  const model = {
    'gen_ai.request.model': 'gemini-2.5-flash',
    'gen_ai.usage.input_tokens': 8,
    'gen_ai.usage.output_tokens': 1,
  };
  const run = runOf(
    [
      { id: 'agent_run [helper]' },
      {
        id: 't',
        parent: 'agent_run [helper]',
        attributes: tool('sky', {
          [key('llm_request')]: '{}',
          [key('tool_call_args')]: '{"at":1}',
          [key('tool_response')]: 'wet',
        }),
      },
      { id: 'execute_tool (merged)', parent: 'agent_run [helper]', attributes: tool('(merged tools)') },
      {
        id: 'call_llm',
        parent: 'agent_run [helper]',
        attributes: {
          ...model,
          [key('llm_request')]: json({
            config: { system_instruction: 'Be brief.', tools: [{ function_declarations: [{ name: 'sky' }] }] },
            contents: [{ role: 'user', parts: [{ text: 'Rain?' }] }],
          }),
          [key('llm_response')]: json({ content: { role: 'model', parts: [{ text: 'Yes.' }] }, usage_metadata }),
        },
      },
      { id: 'inner', parent: 'call_llm', attributes: { ...model, 'gen_ai.operation.name': 'generate_content' } },
    ],
    'gcp.vertex.agent',
  );
  expect(run).toMatchObject({ ...WORDS, tools: SKY, name: 'helper', offeredTools: ['sky'], modelCallCount: 1 });
  expect(run.usage).toMatchObject({ inputTokens: 8, outputTokens: 99, reasoningTokens: 98, cacheReadTokens: 2 });
  expect(run.text('call_llm').system).toBe('Be brief.');
});

test('Strands', () => {
  const events = (role: string, content: string, message: string, finish_reason?: string, id?: string) => [
    { name: `gen_ai.${role}.message`, attributes: { content, id } },
    { name: 'gen_ai.choice', attributes: { message, finish_reason } },
  ];
  const sky = (id: string) => ({
    id,
    parent: 'a',
    attributes: tool('sky'),
    events: events('tool', '{"at":1}', json([{ text: 'wet' }]), undefined, id),
  });
  const run = runOf(
    [
      {
        id: 'a',
        attributes: agent('helper', { 'gen_ai.usage.input_tokens': 9000 }),
        events: events('user', json([{ text: 'Rain?' }]), 'Yes.'),
      },
      sky('t1'),
      sky('t2'),
      {
        id: 'c',
        parent: 'a',
        attributes: chat(100, 5, { 'gen_ai.usage.cache_read_input_tokens': 20, 'gen_ai.usage.total_tokens': 125 }),
        events: events('user', '[]', '[]', 'guardrail_intervened'),
      },
    ],
    'strands.telemetry.tracer',
  );
  expect(run).toMatchObject({
    ...WORDS,
    tools: [...SKY, ...SKY],
    usage: { inputTokens: 120 },
    decisions: [{ verdict: 'deny' }],
  });
  expect(run.step('t1').inputHash).toBe(run.step('t2').inputHash);
});

describe('the OpenAI Agents SDK', () => {
  test('through OpenInference, a handoff is no tool call', () => {
    const kind = (name: string, more = {}) => ({ 'openinference.span.kind': name, ...more });
    const run = runOf(
      [
        { id: 'Support', attributes: kind('AGENT') },
        { id: 'triage', parent: 'Support', attributes: kind('AGENT', { 'graph.node.id': 'triage' }) },
        { id: 'c1', parent: 'triage', attributes: kind('LLM', { 'input.value': json(QUESTION) }) },
        { id: 'handoff to weather', parent: 'triage', attributes: kind('TOOL') },
        { id: 'weather', parent: 'Support', attributes: kind('AGENT', { 'graph.node.id': 'weather' }) },
        {
          id: 'sky',
          parent: 'weather',
          attributes: kind('TOOL', { 'input.value': '{"at":1}', 'output.value': 'wet' }),
        },
        { id: 'c2', parent: 'weather', attributes: kind('LLM', { 'output.value': 'Yes.' }) },
      ],
      'openinference.instrumentation.openai_agents',
    );
    expect(run).toMatchObject({ ...WORDS, tools: SKY, name: 'Support', agents: ['triage', 'weather'] });
  });

  test('through Logfire', () => {
    const message = (template: string, more: object) => ({
      'logfire.span_type': 'span',
      'logfire.msg_template': template,
      ...more,
    });
    const run = runOf(
      [
        { id: 'a', attributes: message('Agent run: {name!r}', { name: 'helper' }) },
        {
          id: 'g',
          parent: 'a',
          attributes: message('Guardrail {name!r} {triggered=}', { name: 'topic', triggered: false }),
        },
        {
          id: 't',
          parent: 'a',
          attributes: message('Function: {name}', { name: 'sky', input: '{"at":1}', output: 'wet' }),
        },
        {
          id: 'c',
          parent: 'a',
          attributes: message('Chat Completion with {request_data[model]!r}', {
            request_data: json({ messages: QUESTION, model: 'gpt-4o' }),
            response_data: json({
              message: { role: 'assistant', content: 'Yes.' },
              usage: { prompt_tokens: 7, prompt_tokens_details: { cached_tokens: 3 } },
            }),
          }),
        },
      ],
      'logfire.openai_agents',
    );
    expect(run).toMatchObject({
      ...WORDS,
      tools: SKY,
      name: 'helper',
      decisions: [{ policy: 'topic', verdict: 'allow' }],
    });
    expect(run.modelCalls).toMatchObject([{ model: 'gpt-4o', usage: { inputTokens: 7, cacheReadTokens: 3 } }]);
  });
});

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
