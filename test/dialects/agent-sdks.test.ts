import { describe, expect, test } from 'vitest';
import { agent, chat, tool } from '../support/otlp.js';
import { json, QUESTION, runOf, SKY, WORDS } from './support.js';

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
