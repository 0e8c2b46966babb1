import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agent, chat } from '../support/otlp.js';
import { json, runOf, said } from './support.js';

const text = (value: unknown) => (typeof value === 'string' ? value : json(value));
const call = (input: unknown, output: unknown = '') =>
  runOf([{ id: 'c', attributes: chat(1, 1, { 'input.value': text(input), 'output.value': text(output) }) }]);
const langChain = (type: string, kwargs: object) => ({ lc: 1, type: 'constructor', id: ['langchain', type], kwargs });

describe('a request with a system prompt, a question, a tool call and its result', () => {
  test.each<[string, unknown]>([
    [
      'OTel',
      [
        said('system', 'Be brief.'),
        said('user', 'Rain?'),
        { role: 'assistant', parts: [{ type: 'tool_call', id: '1', name: 'sky', arguments: { at: 1 } }] },
        { role: 'user', parts: [{ type: 'tool_call_response', id: '1', result: 'wet' }] },
      ],
    ],
    [
      'OpenAI chat',
      {
        model: 'm',
        messages: [
          { role: 'developer', content: 'Be brief.' },
          { role: 'user', content: [{ type: 'text', text: 'Rain?' }] },
          {
            role: 'assistant',
            content: null,
            tool_calls: [{ id: '1', type: 'function', function: { name: 'sky', arguments: '{"at":1}' } }],
          },
          { role: 'tool', tool_call_id: '1', content: 'wet' },
        ],
      },
    ],
    [
      'OpenAI responses',
      {
        instructions: 'Be brief.',
        input: [
          { role: 'user', content: [{ type: 'input_text', text: 'Rain?' }] },
          { type: 'function_call', id: 'fc', call_id: '1', name: 'sky', arguments: '{"at":1}' },
          { type: 'function_call_output', call_id: '1', output: 'wet' },
        ],
      },
    ],
    [
      'Anthropic',
      {
        system: [{ type: 'text', text: 'Be brief.' }],
        messages: [
          { role: 'user', content: 'Rain?' },
          { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'sky', input: { at: 1 } }] },
          {
            role: 'user',
            content: [{ type: 'tool_result', tool_use_id: '1', content: [{ type: 'text', text: 'wet' }] }],
          },
        ],
      },
    ],
    [
      'Bedrock',
      {
        system: [{ text: 'Be brief.' }],
        messages: [
          { role: 'user', content: [{ text: 'Rain?' }] },
          { role: 'assistant', content: [{ toolUse: { toolUseId: '1', name: 'sky', input: { at: 1 } } }] },
          { role: 'user', content: [{ toolResult: { toolUseId: '1', content: [{ text: 'wet' }] } }] },
        ],
      },
    ],
    [
      'Gemini',
      {
        systemInstruction: { parts: [{ text: 'Be brief.' }] },
        contents: [
          { role: 'user', parts: [{ text: 'Rain?' }] },
          { role: 'model', parts: [{ functionCall: { id: '1', name: 'sky', args: { at: 1 } } }] },
          { role: 'user', parts: [{ functionResponse: { id: '1', response: 'wet' } }] },
        ],
      },
    ],
    [
      'LangChain',
      {
        messages: [
          [
            langChain('SystemMessage', { content: 'Be brief.' }),
            langChain('HumanMessage', { content: 'Rain?' }),
            langChain('AIMessage', { content: '', tool_calls: [{ id: '1', name: 'sky', args: { at: 1 } }] }),
            langChain('ToolMessage', { content: 'wet', tool_call_id: '1' }),
          ],
        ],
      },
    ],
    [
      'LangGraph',
      {
        inputs: {
          messages: [
            ['system', 'Be brief.'],
            { type: 'human', data: { content: 'Rain?' } },
            { type: 'ai', content: '', tool_calls: [{ id: '1', name: 'sky', args: { at: 1 } }] },
            { type: 'tool', content: 'wet', tool_call_id: '1' },
          ],
        },
      },
    ],
    [
      'Python',
      `[{'role': 'system', 'content': 'Be brief.'}, {'role': 'user', 'content': "Rain?"}, {'role': 'assistant', 'content': None, 'tool_calls': [{'id': '1', 'name': 'sky', 'args': '{"at":1}'}]}, {'role': 'tool', 'tool_call_id': '1', 'content': 'w\\x65t'}]`,
    ],
  ])('as %s writes it', (_, sent) => {
    const run = call(sent);
    expect([run.goal, run.text('c').system]).toEqual(['Rain?', 'Be brief.']);
    expect(run.text('c').inputMessages.slice(2)).toMatchObject([
      { role: 'assistant', parts: [{ type: 'tool_call', id: '1', name: 'sky', arguments: '{"at":1}' }] },
      { role: 'tool', parts: [{ type: 'tool_result', id: '1', result: 'wet' }] },
    ]);
  });
});

test.each<[string, unknown]>([
  [
    'OTel',
    [
      {
        role: 'assistant',
        parts: [
          { type: 'reasoning', content: 'Hm.' },
          { type: 'text', content: 'Yes.' },
        ],
      },
    ],
  ],
  ['OpenAI chat', { choices: [{ message: { role: 'assistant', content: 'Yes.', reasoning_content: 'Hm.' } }] }],
  [
    'OpenAI responses',
    {
      output: [
        { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hm.' }] },
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Yes.' }] },
      ],
    },
  ],
  [
    'commentary',
    [
      { role: 'assistant', phase: 'commentary', content: 'Hm.' },
      { role: 'assistant', content: 'Yes.' },
    ],
  ],
  [
    'Anthropic',
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'Hm.' },
        { type: 'text', text: 'Yes.' },
      ],
    },
  ],
  [
    'Bedrock',
    {
      output: {
        message: {
          role: 'assistant',
          content: [{ reasoningContent: { reasoningText: { text: 'Hm.' } } }, { text: 'Yes.' }],
        },
      },
    },
  ],
  [
    'Gemini',
    { candidates: [{ content: { role: 'model', parts: [{ text: 'Hm.', thought: true }, { text: 'Yes.' }] } }] },
  ],
  ['tags', '<think>Hm.</think>\n\nYes.'],
])('reasoning is kept apart from the answer: %s', (_, sent) => {
  const run = call('Rain?', sent);
  expect(run.answer).toBe('Yes.');
  expect(run.text('c').outputMessages[0].parts[0]).toEqual({ type: 'reasoning', text: 'Hm.' });
});

test('words that lead up to a tool call are no answer, unless the tool gives the answer', () => {
  const calling = (name: string) => [
    { role: 'assistant', content: 'Let me look.', tool_calls: [{ name, args: { answer: 'Yes.' } }] },
  ];
  expect(call('Rain?', calling('sky')).answer).toBeUndefined();
  expect(call('Rain?', calling('final_answer')).answer).toBe('Yes.');
});

test.each([
  json([said('system', 'Be brief.')]),
  json({ system: 'Be brief.', tools: [{ name: 'sky' }] }),
  json([{ type: 'function', function: { name: 'sky' } }]),
  'system: Be brief.',
  ...['<REDACTED>', '[REDACTED]', '__REDACTED__', '{}', '[]', 'N/A', json([said('user', '<elided>')])],
])('%s is no goal', (sent) => expect(call(sent).goal).toBeUndefined());

test.each(['[1] Rain?', '{braces} are hard', 'Note: rain?', '42', 'user names: list them'])(
  '%s stays as typed',
  (typed) => {
    expect(call(typed, typed)).toMatchObject({ goal: typed, answer: typed });
  },
);

test.each(['{"rain":true,"mm":4}', '["a","b"]', '[{"day":1},{"day":2}]'])(
  '%s is an answer in a fixed form',
  (answer) => {
    expect(call('Rain?', answer).answer).toBe(answer);
  },
);

test('a conversation that was joined into lines is taken apart', () => {
  expect(call('system: Be brief.\nuser: Rain?\nOr snow?').goal).toBe('Rain?\nOr snow?');
});

test('an image is named, and its bytes are left out', () => {
  const parts = [
    { type: 'blob', mime_type: 'image/png', content: 'AAAA' },
    { type: 'text', content: 'What is this?' },
  ];
  expect(call([{ role: 'user', parts }]).text('c').inputMessages[0].parts).toEqual([
    { type: 'media', description: 'image/png' },
    { type: 'text', text: 'What is this?' },
  ]);
});

test('JSON that is cut short anywhere gives the start of the question, and never the system prompt', () => {
  const question = 'Will it "rain" in Ålesund?\nOr not?';
  const whole = json([said('system', 'Be brief.'), said('user', question)]);
  for (let length = 3; length < whole.length; length++) {
    expect(question.startsWith(call(whole.slice(0, length)).goal ?? '')).toBe(true);
  }
  expect(call(whole.slice(0, -8)).goal).toBe('Will it "rain" in Ålesund?\nOr n');
});

test('no value makes the reader fail', () => {
  const word = fc.constantFrom(
    'role',
    'content',
    'parts',
    'type',
    'messages',
    'text',
    'tool_calls',
    'function',
    'user',
    'tool',
    'kwargs',
    'args',
    'lc',
    '__proto__',
    'output',
  );
  const values = fc.oneof(
    fc.anything({ key: word, values: [word, fc.string(), fc.integer(), fc.constant(null)], maxDepth: 4 }).map(json),
    fc.string(),
  );
  const deep = '[{"content":'.repeat(20_000) + '1' + '}]'.repeat(20_000);
  fc.assert(
    fc.property(values, (value) => {
      const keys = [
        'input.value',
        'output.value',
        'spanwake.tools',
        'spanwake.documents',
        'spanwake.tool_calls',
        'gen_ai.prompt.0.content',
      ];
      const content = runOf([
        { id: 'a', attributes: agent('a', Object.fromEntries(keys.map((key) => [key, value]))) },
      ]).text('a');
      const { system, tools, documents, inputMessages, outputMessages, result } = content;
      for (const each of [system, result, content.arguments]) expect(typeof (each ?? '')).toBe('string');
      for (const list of [tools, documents, inputMessages, outputMessages]) expect(list).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 400, examples: [[deep], [deep.slice(0, 100_000)], [`{"role":"user","content":${deep}}`]] },
  );
});
