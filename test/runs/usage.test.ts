import { describe, expect, test } from 'vitest';
import { runOf, type Spec } from '../dialects/support.js';
import { agent, chat, tool } from '../support/otlp.js';

const usage = (figures: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [`gen_ai.usage.${name}`, value]));
const total = (input: number, output: number) => usage({ input_tokens: input, output_tokens: output });
const embedding = (input?: number) => ({ 'gen_ai.operation.name': 'embeddings', ...usage({ input_tokens: input }) });
const root = (attributes: object = {}): Spec => ({ id: 'a', attributes: agent('a', attributes) });
const under = (parent: string, id: string, attributes = {}, more = {}): Spec => ({ id, parent, attributes, ...more });

describe('usage is counted once', () => {
  test.each<[string, Spec[], [calls: number, input?: number, output?: number]]>([
    [
      'an agent repeats its calls, through spans without usage',
      [root(total(300, 30)), under('a', 'x'), under('x', 'c1', chat(100, 10)), under('x', 'c2', chat(200, 20))],
      [2, 300, 30],
    ],
    ['an agent has no calls below it', [root(total(300, 30))], [1, 300, 30]],
    ['an agent has a running total', [root(total(9000, 900)), under('a', 'c', chat(100, 10))], [1, 100, 10]],
    [
      'an agent has only its last call',
      [root(total(200, 20)), under('a', 'c1', chat(100, 10)), under('a', 'c2', chat(200, 20))],
      [2, 300, 30],
    ],
    [
      'only the agent has usage',
      [root(total(300, 30)), under('a', 'c1', chat()), under('a', 'c2', chat())],
      [2, 300, 30],
    ],
    [
      'the span between an agent and its calls never came',
      [root(total(300, 30)), under('lost', 'c1', chat(100, 10)), under('lost', 'c2', chat(200, 20))],
      [2, 300, 30],
    ],
    [
      'a remote agent stands beside a call while the root runs',
      [{ ...root(total(300, 30)), parent: 'root' }, under('root', 'c', chat(100, 10))],
      [2, 400, 40],
    ],
    ['an agent has only an embedding below it', [root(total(300, 30)), under('a', 'e', embedding(28))], [2, 328, 30]],
    [
      'embeddings are nested',
      [{ id: 'e', attributes: embedding(28) }, under('e', 'inner', embedding(28))],
      [1, 28, undefined],
    ],
    [
      'embeddings are siblings',
      [root(), under('a', 'e1', embedding(28), { at: 1 }), under('a', 'e2', embedding(28), { at: 1 })],
      [2, 56, undefined],
    ],
    [
      'three instrumentations wrap a call',
      [{ id: 'c', attributes: chat(100, 10) }, under('c', 'd', chat(100, 10)), under('d', 'e', chat(100, 10))],
      [1, 100, 10],
    ],
    ['the inner one saw no usage', [{ id: 'c', attributes: chat(100, 10) }, under('c', 'd', chat(0, 0))], [1, 100, 10]],
    [
      'the inner one leaves out the cache',
      [{ id: 'c', attributes: chat(130, 10, usage({ cache_read_tokens: 30 })) }, under('c', 'd', chat(100, 10))],
      [1, 130, 10],
    ],
    [
      'two report one response side by side',
      [root(), ...['c', 'd'].map((id) => under('a', id, chat(100, 10, { 'gen_ai.response.id': 'r' }), { at: 1 }))],
      [1, 100, 10],
    ],
    [
      "a call's span holds a tool that calls a model",
      [{ id: 'c', attributes: chat(100, 10) }, under('c', 't', tool('t')), under('t', 'd', chat(200, 20))],
      [2, 300, 30],
    ],
    [
      "a call's span holds an embedding",
      [{ id: 'c', attributes: chat(100, 10) }, under('c', 'e', embedding(28))],
      [2, 128, 10],
    ],
    ['nothing reports any', [{ id: 'c', attributes: chat() }], [1, undefined, undefined]],
  ])('where %s', (_, specs, expected) => {
    const run = runOf(specs);
    expect([run.modelCallCount, run.usage.inputTokens, run.usage.outputTokens]).toEqual(expected);
  });
});

describe('input includes the cache, and output the reasoning, once', () => {
  const [read, write, creation] = [
    'cache_read.input_tokens',
    'cache_write.input_tokens',
    'cache_creation.input_tokens',
  ];
  const cached = { inputTokens: 300, cacheReadTokens: 40, cacheWriteTokens: 25 };

  test.each<[Record<string, unknown>, object]>([
    [{ input_tokens: 300, [read]: 40, [write]: 25 }, cached],
    [{ input_tokens: 300, [read]: 40, [creation]: 25 }, cached],
    [{ input_tokens: 300, prompt_tokens: 300, [read]: 40, [write]: 25, [creation]: 25 }, cached],
    [{ input_tokens: 235, output_tokens: 5, total_tokens: 305, [read]: 40, [write]: 25 }, cached],
    [{ input_tokens: 5, [read]: 1000 }, { inputTokens: 1005 }],
    [
      { output_tokens: '1970', reasoning_tokens: '956' },
      { outputTokens: 1970, reasoningTokens: 956 },
    ],
    [{ input_tokens: 8, output_tokens: 1, reasoning_tokens: 98, total_tokens: 107 }, { outputTokens: 99 }],
    [{ input_tokens: 8, output_tokens: 50, reasoning_tokens: 9, total_tokens: 67 }, { outputTokens: 59 }],
    [
      { output_tokens: 5, 'experimental.reasoning_tokens_limit': 1000 },
      { outputTokens: 5, reasoningTokens: undefined },
    ],
    [
      { input_tokens: -1, prompt_tokens: 7, output_tokens: 'many' },
      { inputTokens: 7, outputTokens: undefined },
    ],
  ])('%j', (figures, expected) => {
    expect(runOf([{ id: 'c', attributes: chat(undefined, undefined, usage(figures)) }]).usage).toMatchObject(expected);
  });

  test('so that a mostly cached prompt costs what the provider charges', () => {
    const attributes = chat(130_213, 100, {
      'gen_ai.request.model': 'claude-sonnet-4-5',
      ...usage({ [read]: 128_955, [creation]: 1253 }),
    });
    const run = runOf([{ id: 'c', attributes }]);
    expect(run.usage.inputTokens).toBe(130_213);
    expect(run.usage.costUsd).toBeCloseTo(0.04490025, 10);
  });
});

test("an outer span's reported cost and cached tokens go to the call inside it", () => {
  const run = runOf([
    { id: 'c', attributes: chat(100, 10, usage({ cost: 2, cache_read_tokens: 60 })) },
    under('c', 'd', chat(100, 10)),
  ]);
  expect(run.modelCalls).toMatchObject([{ costSource: 'reported', usage: { costUsd: 2, cacheReadTokens: 60 } }]);
});
