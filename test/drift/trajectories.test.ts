import { expect, it } from 'vitest';
import { partsOf, textNeeded } from '../../processors/drift/trajectories.js';
import { analyse } from '../support/analyse.js';
import { agent, chat, span, spanId, traces } from '../support/otlp.js';
import { lookUp } from './cases.js';
import { asks, messages, say, toolCall } from './spans.js';

type Spec = [id: string, parent: string | undefined, attributes: Record<string, unknown>];

function parts(...specs: Spec[]) {
  const spans = specs.map(([id, parent, attributes], at) => span({ trace: 't', id, parent, at: at * 20, attributes }));
  const { runs, contentOf } = analyse([traces(spans)]);
  const needed = new Set(textNeeded(runs[0].tree));
  return partsOf(runs[0], (step) => {
    expect(needed).toContain(step);
    return contentOf(step);
  }).map(({ level, step, trajectory }) => ({ level, spanId: step.spanId, ...trajectory }));
}
const turns = (...specs: Spec[]) => parts(...specs).filter(({ level }) => level === 'turn');

it('gives each agent its own task, answer and tool calls', () => {
  expect(
    parts(
      ['lead', undefined, agent('lead', asks('Plan a trip', 'Here is the plan'))],
      ['helper', 'lead', agent('helper')],
      ['look', 'helper', toolCall(lookUp())],
      ['chat', 'helper', chat(1, 1, asks('Convert 40 euros', '43 dollars'))],
    ),
  ).toMatchObject([
    { level: 'run', goal: 'Plan a trip', output: 'Here is the plan', steps: [] },
    { level: 'turn', spanId: spanId('lead'), goal: 'Plan a trip', steps: [] },
    {
      level: 'turn',
      spanId: spanId('helper'),
      goal: 'Convert 40 euros',
      output: '43 dollars',
      steps: [{ spanId: spanId('look') }],
    },
  ]);
});

it('leaves the calls of an agent without a task to the agent above it', () => {
  expect(
    turns(
      ['lead', undefined, agent('lead', asks('Plan a trip', 'Done'))],
      ['helper', 'lead', agent('helper')],
      ['look', 'helper', toolCall(lookUp())],
    ),
  ).toMatchObject([{ goal: 'Plan a trip', steps: [{ tool: 'search_documents' }] }]);
});

it('takes "yes, go ahead" for the request before it', () => {
  const history = [say('user', 'Book a table'), say('assistant', 'At eight?'), say('user', 'Yes, go ahead.')];
  expect(turns(['a', undefined, agent('a')], ['chat', 'a', chat(1, 1, messages(history, 'Booked'))])).toMatchObject([
    { goal: 'Book a table', earlier: ['At eight?'], output: 'Booked' },
  ]);
});

it('cuts a conversation within one invocation into turns', () => {
  const history = [say('user', 'Book a table'), say('assistant', 'Booked'), say('user', 'Will it rain?')];
  expect(
    turns(
      ['a', undefined, agent('a')],
      ['one', 'a', chat(1, 1, asks('Book a table', 'Booked'))],
      ['two', 'a', chat(1, 1, messages(history, 'No'))],
    ),
  ).toMatchObject([
    { spanId: spanId('one'), goal: 'Book a table', output: 'Booked' },
    { spanId: spanId('two'), goal: 'Will it rain?', output: 'No', earlier: ['Booked', 'Book a table'] },
  ]);
});

it('reads tool calls from the messages when there are no tool spans', () => {
  const history = [
    say('user', 'Will it rain?'),
    { role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: 'weather', arguments: { city: 'Oslo' } }] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: 'dry' }] },
  ];
  expect(parts(['chat', undefined, chat(1, 1, messages(history, 'No'))])).toMatchObject([
    { level: 'run', goal: 'Will it rain?', steps: [{ tool: 'weather', args: '{"city":"Oslo"}', result: 'dry' }] },
  ]);
});

it('bounds the turns of a run', () => {
  const helpers = Array.from({ length: 100 }, (_, i): Spec => [`h${i}`, 'a', agent('h', asks(`Task ${i}`, 'Done'))]);
  expect(turns(['a', undefined, agent('a', asks('Do it all', 'Done'))], ...helpers)).toHaveLength(32);
});
