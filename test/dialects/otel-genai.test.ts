import { describe, expect, test } from 'vitest';
import { agent, chat, log, logs, tool } from '../support/otlp.js';
import { answers, asks, json, onlyRun, request, runOf, said, SKY, WORDS } from './support.js';

describe('OpenTelemetry GenAI', () => {
  test('the current form', () => {
    const operation = (name: string, more: object) => ({ 'gen_ai.operation.name': name, ...more });
    const run = runOf([
      {
        id: 'a',
        attributes: agent('helper', { 'gen_ai.conversation.id': 's', 'user.id': 'u', 'gen_ai.agent.version': '2' }),
      },
      {
        id: 'r',
        parent: 'a',
        attributes: operation('retrieval', {
          'gen_ai.retrieval.query.text': 'rain',
          'gen_ai.retrieval.documents': [
            { id: 'd', score: 0.4 },
            { id: 'e', score: 0.9 },
          ],
        }),
      },
      {
        id: 't',
        parent: 'a',
        attributes: tool('sky', { 'gen_ai.tool.call.arguments': { at: 1 }, 'gen_ai.tool.call.result': 'wet' }),
      },
      { id: 'm', parent: 'a', attributes: operation('upsert_memory', {}) },
      {
        id: 'g',
        parent: 'a',
        attributes: operation('guardrail_check', {
          'gen_ai.guardrail.name': 'pii',
          'gen_ai.guardrail.triggered': true,
          'gen_ai.guardrail.action': 'redact',
          'gen_ai.guardrail.input': 'Ann',
          'gen_ai.guardrail.output': '[name]',
        }),
      },
      {
        id: 'c',
        parent: 'a',
        attributes: chat(10, 2, {
          ...asks('Rain?'),
          ...answers('Yes.'),
          'gen_ai.system_instructions': json([{ type: 'text', content: 'Be brief.' }]),
          'gen_ai.tool.definitions': json([{ type: 'function', name: 'sky' }]),
          'server.address': 'openrouter.ai',
          'gen_ai.provider.name': 'openai',
        }),
        events: [
          {
            name: 'gen_ai.evaluation.result',
            attributes: { 'gen_ai.evaluation.name': 'tone', 'gen_ai.evaluation.score.value': 0.5 },
          },
        ],
      },
    ]);
    expect(run).toMatchObject({
      ...WORDS,
      tools: SKY,
      name: 'helper',
      sessionId: 's',
      userId: 'u',
      version: '2',
      offeredTools: ['sky'],
    });
    expect(run.decisions).toMatchObject([{ kind: 'guardrail', verdict: 'rewrite', policy: 'pii' }]);
    expect(run.text('g')).toMatchObject({ matched: 'Ann', rewritten: '[name]' });
    expect(run.evaluations).toMatchObject([{ name: 'tone', score: 0.5 }]);
    expect([run.text('c').system, run.step('c').provider, run.step('m').memoryOperation]).toEqual([
      'Be brief.',
      'openrouter',
      'write',
    ]);
    expect(run.step('r').retrieval).toMatchObject({ admitted: 2, topScore: 0.9 });
    expect(run.text('r').documents).toMatchObject([{ id: 'd', score: 0.4 }, { id: 'e' }]);
  });

  test('a filtered response is a denial', () => {
    const run = runOf([{ id: 'c', attributes: chat(1, 1, { 'gen_ai.response.finish_reasons': ['SAFETY'] }) }]);
    expect(run).toMatchObject({ decisions: [{ verdict: 'deny', policy: 'content_filter' }], issues: 1 });
  });

  test("a details event or log record gives a span's text and usage, once", () => {
    const name = 'gen_ai.client.inference.operation.details';
    const attributes = chat(10, 2, {
      'gen_ai.input.messages': [said('user', 'Rain?')],
      'gen_ai.output.messages': [said('assistant', 'Yes.')],
    });
    const expected = { ...WORDS, modelCallCount: 1, usage: { inputTokens: 10 } };
    expect(runOf([{ id: 'c', attributes: chat(), events: [{ name, attributes }] }])).toMatchObject(expected);
    expect(
      onlyRun([
        request([{ id: 'c', attributes: chat(10, 2) }]),
        logs([log({ trace: 't', span: 'c', name, attributes })]),
      ]),
    ).toMatchObject(expected);
  });

  test('prompt and completion events', () => {
    const events = [
      { name: 'gen_ai.content.prompt', attributes: { 'gen_ai.prompt': json([{ role: 'user', content: 'Rain?' }]) } },
      {
        name: 'gen_ai.content.completion',
        attributes: { 'gen_ai.completion': json([{ role: 'assistant', content: 'Yes.' }]) },
      },
    ];
    expect(runOf([{ id: 'c', attributes: chat(), events }])).toMatchObject(WORDS);
  });

  test('a log record for each message, sent before the span and without a time of its own', () => {
    const message = (name: string, at: number, body: object) => {
      const { timeUnixNano, ...record } = log({
        trace: 't',
        span: 'c',
        at,
        body,
        attributes: { 'event.name': `gen_ai.${name}` },
      });
      return { ...record, observedTimeUnixNano: timeUnixNano };
    };
    const records = [
      message('choice', 9, { index: 0, finish_reason: 'length', message: { content: 'Yes.' } }),
      message('tool.message', 4, { id: '1', content: 'wet' }),
      message('assistant.message', 3, { tool_calls: [{ id: '1', function: { name: 'sky', arguments: '{}' } }] }),
      message('user.message', 2, { content: 'Rain?' }),
      message('user.message', 1, { content: 'Hello' }),
      message('system.message', 0, { content: 'Be brief.' }),
    ];
    const run = onlyRun([logs(records), request([{ id: 'c', attributes: chat(1, 1) }])]);
    expect([run.goal, run.answer, run.step('c').finishReason]).toEqual(['Rain?', 'Yes.', 'length']);
    expect(run.text('c').inputMessages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'user',
      'assistant',
      'tool',
    ]);
  });

  test("an MCP client's and server's spans are one call, with its error", () => {
    const attributes = { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'sky' };
    const run = runOf([
      { id: 'a', attributes: agent('a') },
      { id: 'list', parent: 'a', attributes: { 'mcp.method.name': 'tools/list' } },
      { id: 'client', parent: 'a', attributes: { ...attributes, 'error.type': 'tool_error' } },
      { id: 'http', parent: 'client' },
      { id: 'server', parent: 'http', attributes },
    ]);
    expect(run.toolCalls).toMatchObject([{ name: 'client', status: 'error' }]);
  });
});
