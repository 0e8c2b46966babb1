import { describe, expect, test } from 'vitest';
import { answers, asks, runOf, type Spec } from '../dialects/support.js';
import { analyse } from '../support/analyse.js';
import { agent, chat, span, tool, traces } from '../support/otlp.js';

const root: Spec = { id: 'a', attributes: agent('lead') };
const under = (parent: string, id: string, attributes = {}, more = {}): Spec => ({ id, parent, attributes, ...more });
const said = (goal: string, answer: string) => ({ ...asks(goal), ...answers(answer) });

describe('a run with missing or odd parents shows every span', () => {
  test.each<[string, Spec[], string]>([
    [
      'the agent has a parent that is never sent',
      [{ ...root, parent: 'lost' }, under('a', 'c', chat(1, 1))],
      'running',
    ],
    ['a middle span is missing', [root, under('lost', 'c', chat(1, 1))], 'completed'],
    ['the root is still running', [under('a', 'c', chat(1, 1)), under('a', 't', tool('t'))], 'running'],
    ['a span is its own parent', [{ ...root, parent: 'a' }, under('a', 'c', chat(1, 1))], 'completed'],
    ['two spans are parents of each other', [{ ...root, parent: 'c' }, under('a', 'c', chat(1, 1))], 'completed'],
    ['the parent id is all zeros', [{ ...root, parent: '0'.repeat(16) }, under('a', 'c', chat(1, 1))], 'completed'],
    ['a child is years from its parent', [root, under('a', 'c', chat(1, 1), { at: -4 * 365 * 864e5 })], 'completed'],
  ])('%s', (_, specs, outcome) => {
    expect(runOf(specs)).toMatchObject({ spanCount: 2, modelCallCount: 1, outcome, tree: { steps: { length: 2 } } });
  });

  test('ids in upper case or base64 name the same spans', () => {
    const [parent, child] = [span({ trace: 't', ...root }), span({ trace: 't', ...under('a', 'c', chat(1, 1)) })];
    const base64 = (hex: string) => Buffer.from(hex, 'hex').toString('base64');
    const recoded = { ...child, traceId: base64(child.traceId), parentSpanId: parent.spanId.toUpperCase() };
    expect(analyse([traces([parent, recoded])]).runs).toMatchObject([
      { tree: { tops: [{ children: [{ name: 'c' }] }] } },
    ]);
  });

  test('a chain of 20,000 spans', () => {
    const chain = Array.from({ length: 20_000 }, (_, index) =>
      under(`s${index}`, `s${index + 1}`, index % 2 ? chat(1, 1, said('a', 'b')) : tool('t')),
    );
    expect(runOf([{ ...root, id: 's0' }, ...chain]).usage.inputTokens).toBe(10_000);
  });
});

describe("a run's goal and answer", () => {
  test.each<[string, Spec[], (string | undefined)[]]>([
    [
      "are the root's, even if a child's clock is ahead",
      [
        { id: 'a', at: 50, attributes: agent('a', said('Q', 'A')) },
        under('a', 'c', chat(1, 1, said('q', 'a')), { at: 0 }),
      ],
      ['Q', 'A'],
    ],
    [
      "are else the first and last model calls'",
      [root, under('a', 'c', chat(1, 1, said('Q', 'a'))), under('a', 'd', chat(1, 1, said('q', 'A')))],
      ['Q', 'A'],
    ],
    [
      "are not a tool's or a judge's",
      [
        root,
        under('a', 'g', { 'spanwake.kind': 'guardrail' }),
        under('g', 'j', chat(1, 1, said('Safe?', 'Yes'))),
        under('a', 'c', chat(1, 1, said('Q', 'A'))),
        under('a', 't', tool('t')),
        under('t', 'd', chat(1, 1, said('q', 'a'))),
      ],
      ['Q', 'A'],
    ],
    [
      "follow a router's call to its agent",
      [
        { id: 'a' },
        under('a', 'c', chat(1, 1, said('Q', 'billing'))),
        under('a', 'b', agent('billing')),
        under('b', 'd', chat(1, 1, said('q', 'A'))),
      ],
      ['Q', 'A'],
    ],
    [
      'follow a transfer that is nested in a call',
      [
        root,
        under('a', 'c', chat(1, 1, asks('Q')), { ms: 900 }),
        under('c', 'b', agent('b')),
        under('b', 'd', chat(1, 1, answers('A'))),
      ],
      ['Q', 'A'],
    ],
    [
      'are those stated, wherever that is',
      [
        { id: 'a', attributes: agent('a', said('q', 'a')) },
        under('a', 't', tool('t', { 'spanwake.goal': '{"text":"Q"}' })),
        under('t', 'x', { 'spanwake.answer': 'A' }),
      ],
      ['{"text":"Q"}', 'A'],
    ],
    [
      "are not a subtask's",
      [
        { id: 'a', attributes: agent('a', { 'spanwake.goal': 'Q' }) },
        under('a', 'b', agent('b', { 'spanwake.goal': 'q', 'spanwake.answer': 'a' })),
      ],
      ['Q', undefined],
    ],
    [
      'are known for an agent whose caller is never sent',
      [{ ...root, parent: 'lost' }, under('a', 'c', chat(1, 1, said('Q', 'A')))],
      ['Q', 'A'],
    ],
    ['lack the answer while it runs', [under('a', 'c', chat(1, 1, said('Q', 'a plan')))], ['Q', undefined]],
    [
      'lack the answer when it failed',
      [{ ...root, error: 'no' }, under('a', 'c', chat(1, 1, said('Q', 'a plan')))],
      ['Q', undefined],
    ],
  ])('%s', (_, specs, expected) => {
    const { goal, answer } = runOf(specs);
    expect([goal, answer]).toEqual(expected);
  });
});

test('a span that lost attributes is marked, with its messages in order and its usage unknown', () => {
  const attributes: Record<string, string> = { 'openinference.span.kind': 'LLM' };
  for (let index = 0; index < 63; index++) {
    attributes[`llm.input_messages.${index}.message.role`] = index % 2 ? 'assistant' : 'user';
    attributes[`llm.input_messages.${index}.message.content`] = String(index);
  }
  attributes['llm.input_messages.63.message.role'] = 'user';
  const sent = span({ trace: 't', id: 'c', attributes });
  sent.attributes.sort((a, b) => a.key.localeCompare(b.key));
  const { runs, contentOf } = analyse([traces([{ ...sent, droppedAttributesCount: 19 }])]);
  const [step] = runs[0].tree.steps;
  expect([step.incomplete, runs[0].usage.inputTokens, runs[0].goal]).toEqual([true, undefined, '62']);
  expect(contentOf(step).inputMessages.map(({ parts }) => parts)).toEqual(
    Array.from({ length: 63 }, (_, index) => [{ type: 'text', text: String(index) }]),
  );
});

describe('the outcome', () => {
  const thrown = (type: string) => ({
    error: '',
    events: [{ name: 'exception', attributes: { 'exception.type': type } }],
  });
  test.each<[string, Spec[], (string | undefined)[]]>([
    [
      'of an agent that failed behind a request that did not',
      [{ id: 'http' }, under('http', 'a', agent('a'), { error: 'Out of turns' })],
      ['error', 'Out of turns'],
    ],
    [
      'of an agent that worked when tried again',
      [{ id: 'job' }, under('job', 'a', agent('a'), { error: 'x' }), under('job', 'b', agent('a'))],
      ['completed', undefined],
    ],
    ['of an exception', [{ ...root, ...thrown('ValueError') }], ['error', 'ValueError']],
    [
      'of a cancelled task',
      [{ ...root, ...thrown('asyncio.exceptions.CancelledError') }],
      ['cancelled', 'asyncio.exceptions.CancelledError'],
    ],
    [
      'of an interrupt',
      [{ id: 'a', attributes: agent('a', { 'gen_ai.response.finish_reasons': ['interrupt'] }) }],
      ['waiting', 'interrupt'],
    ],
    [
      'as stated',
      [{ id: 'a', attributes: agent('a', { 'spanwake.outcome': 'cancelled', 'spanwake.outcome_reason': 'Budget' }) }],
      ['cancelled', 'Budget'],
    ],
  ])('%s', (_, specs, expected) => {
    const { outcome, outcomeReason } = runOf(specs);
    expect([outcome, outcomeReason]).toEqual(expected);
  });
});

describe('what follows a failure', () => {
  const failed = (id: string, attributes: object) =>
    under('a', id, { ...attributes, 'error.type': '429' }, { error: 'Slow down' });
  const model = (name: string) => chat(1, 1, { 'gen_ai.response.model': name });
  test.each<[string, Spec[], string[]]>([
    ['the same model', [failed('c', chat()), under('a', 'd', model('gpt-4o-mini-2024-07-18'))], ['retry', 'recovery']],
    [
      'another model',
      [failed('c', chat()), failed('d', chat()), under('a', 'e', model('gpt-4o'))],
      ['retry', 'fallback', 'recovery'],
    ],
    ['the same tool', [failed('t', tool('sky')), under('a', 'u', tool('sea')), failed('v', tool('sky'))], ['retry']],
    ['a call that ran beside it', [failed('c', chat()), under('a', 'd', chat(1, 1), { at: 110 })], []],
    ['a run that ends well without an agent', [failed('b', agent('helper'))], ['recovery']],
  ])('%s', (_, specs, types) => {
    expect(runOf([root, ...specs]).incidents.map(({ type }) => type)).toEqual(types);
  });
});
