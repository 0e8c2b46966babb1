import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nativeAttributes as native } from '../../model/native-attributes.js';
import { samplesUntil } from '../../server/demo/samples.js';
import { analyse } from '../support/analyse.js';
import { agent, chat, span, T0, tool, traces, type SpanSpec } from '../support/otlp.js';
import { hasSampleData, samplePath } from '../support/sample-data.js';

type Part = Partial<SpanSpec>;

/** The findings of a run in which these steps follow one another, under the agent `clerk`. */
function found(parts: Part[], root: Part = {}) {
  let at = 1;
  const spans = parts.map((part, index) => {
    const spec = { trace: 't', id: `s${index}`, parent: 'root', at, ms: 10, ...part };
    at = spec.at + spec.ms + 1;
    return span(spec);
  });
  const top = span({ trace: 't', id: 'root', ms: at, ...root, attributes: agent('clerk', root.attributes) });
  return analyse([traces([top, ...spans])]).runs.flatMap((run) => run.findings.map((f) => `${f.type}: ${f.message}`));
}

const call = (name: string, args?: object, more = {}, part: Part = {}): Part => ({
  attributes: tool(name, { 'gen_ai.tool.call.arguments': args && JSON.stringify(args), ...more }),
  ...part,
});
const ask = (input: number | undefined, more = {}, part: Part = {}): Part => ({
  attributes: chat(input, 5, more),
  ...part,
});
const failing = (model: string, more = {}): Part => ({
  attributes: chat(undefined, undefined, { 'gen_ai.request.model': model, ...more }),
  error: '429',
});
const repeat = (count: number, make: (index: number) => Part | Part[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
const offering = (...tools: object[]) => ({ 'gen_ai.tool.definitions': JSON.stringify(tools) });
const reply = (finish: string, ...parts: object[]) => ({
  'gen_ai.response.finish_reasons': [finish],
  'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts }]),
});
const text = (content: string) => ({ type: 'text', content });
const approval = (ms: number, part: Part = {}): Part => ({
  attributes: native({ kind: 'approval', decisions: [{ kind: 'approval', verdict: 'allow', policy: 'refunds' }] }),
  ms,
  ...part,
});
const FIND = { name: 'find', parameters: { type: 'object', required: ['q'] } };
const Q = { q: 1 };
const FAILS = { error: 'secret detail' };
const CACHE = 'gen_ai.usage.cache_read.input_tokens';
const incident = (type: any, rule?: string, waitMs?: number) => native({ incidents: [{ type, rule, waitMs }] });

const FIRES: [string, Part[], Part?][] = [
  ['loop: clerk called find 3 times with the same arguments', repeat(3, () => call('find', Q))],
  ['loop: clerk called b 3 times', repeat(3, () => [call('a', Q), call('b', Q)])],
  ['empty_arguments: clerk called find with empty arguments.', [ask(9, offering(FIND)), call('find', {})]],
  ['empty_arguments: clerk called find with', [call('find', {}), call('find', Q)]],
  ['tool_not_offered: clerk called wipe,', [ask(9, offering(FIND)), call('wipe', Q)]],
  [
    'tool_not_offered: clerk called wipe,',
    [ask(9, { ...offering(FIND), ...reply('tool_calls', { type: 'tool_call', name: 'wipe' }) }), ask(9)],
  ],
  [
    'tool_error: find failed for clerk (Timeout). The agent recovered',
    [call('find', Q, { 'error.type': 'Timeout' }, FAILS), call('find', Q)],
  ],
  ['tool_error: find failed for clerk. It never succeeded', [call('find', Q), call('find', Q, {}, FAILS)]],
  ['tool_error: find failed for clerk. The agent did not recover', [call('find', Q, {}, FAILS)], FAILS],
  ['retry_storm: m was retried 3 times.', repeat(4, (index) => failing('m', native({ attempt: index + 1 })))],
  ['retry_storm: gpt-4o-mini was retried 3 times.', [...repeat(3, () => failing('gpt-4o-mini')), ask(9)]],
  ['fallback_model: clerk fell back from gpt-4o, which failed, to gpt-4o-mini.', [failing('gpt-4o'), ask(9)]],
  ['fallback_model: clerk fell back to gpt-4o-mini (budget).', [ask(9, incident('fallback', 'budget'))]],
  ['slow_tool: find took 45.0s by itself.', [call('find', Q, {}, { ms: 45_000 })]],
  ['retry_wait: find spent 40.0s waiting', [call('find', Q, incident('retry', '', 40_000), { ms: 45_000 })]],
  ['retry_wait: find spent 1m 00s waiting', [call('find', Q), call('find', Q, native({ attempt: 2 }), { at: 60_011 })]],
  ['empty_answer: clerk ended its turn with an empty answer.', [ask(9, reply('stop', text(' ')))]],
  ['empty_answer', [{ attributes: chat(90, 0, { 'gen_ai.response.finish_reasons': ['stop'] }) }]],
  ['answer_cut_off: A reply of clerk was cut off by the length cap, at 5 tokens.', [ask(9, reply('max_tokens'))]],
  ['answer_filtered', [ask(9, reply('content_filter'))]],
  ['agent_dropped: clerk was dropped by the runtime (maxTurns).', [ask(9, incident('drop', 'maxTurns'))]],
  ['agent_nudged: clerk was nudged by the runtime twice (dedup).', repeat(2, () => ask(9, incident('nudge', 'dedup')))],
  ['agent_refused: clerk was refused by the runtime (budget).', [ask(9, incident('refusal', 'budget'))]],
  ['recovery_failed: clerk could not be recovered (no_room).', [ask(9, incident('recovery_failed', 'no_room'))]],
  [
    'context_growth: The context of clerk grew from 6,000 to 36.0k tokens',
    repeat(6, (index) => ask(6000 * (index + 1))),
  ],
  ['uncached_prefix: clerk sent about 15.0k tokens', repeat(4, () => ask(5000, { [CACHE]: 0 }))],
  ['uncached_prefix', repeat(4, () => ask(5000, { 'gen_ai.system_instructions': 'Be kind.' }))],
  [
    'empty_retrieval: s0 admitted none of 8 candidates. The best scored 0.30, against a threshold of 0.50.',
    [{ attributes: native({ retrieval: { candidates: 8, admitted: 0, topScore: 0.3, threshold: 0.5 } }) }],
  ],
  ['approval_wait: clerk waited 6m 00s for approval (refunds).', [approval(360_000)]],
  ...(['tenant', 'session', 'request', 'correlation'] as const).map((id): [string, Part[], Part] => [
    `broken_correlation: Spans of this run disagree on the ${id} id: a, and then b.`,
    [ask(9, native({ [`${id}Id`]: 'b' }))],
    { attributes: native({ [`${id}Id`]: 'a' }) },
  ]),
  ['broken_correlation: An approval is cut off from its run: the span above', [approval(9, { parent: 'lost' })]],
  [
    'broken_correlation: An approval is cut off from its run: it came',
    [approval(9, { trace: 'u', parent: undefined })],
  ],
  ['broken_correlation: A recovery is cut off', [ask(9, incident('recovery'), { parent: 'lost' })]],
];

const NEAR_MISSES: [string, Part[], Part?][] = [
  ['the same call twice', repeat(2, () => call('find', Q))],
  ['the same test after each of several edits', repeat(4, (index) => [call('edit', { index }), call('test', Q)])],
  ['calls whose arguments were not sent', repeat(4, () => call('find'))],
  [
    'the same call by three workers',
    repeat(3, (index) => [
      { id: `w${index}`, attributes: agent('worker') },
      call('find', Q, {}, { parent: `w${index}` }),
    ]),
  ],
  ['a tool that takes no arguments', [ask(9, offering({ name: 'now', parameters: {} })), call('now', {})]],
  ['empty arguments that worked, with no schema', [call('now', {})]],
  [
    'a tool that the program called after the answer',
    [ask(9, { ...offering(FIND), ...reply('stop', text('Hi')) }), call('save', Q)],
  ],
  ['a tool inside a tool', [ask(9, offering(FIND)), call('find', Q), call('fetch', Q, {}, { parent: 's1' })]],
  ['a list of tools that was cut short', [ask(9, { 'gen_ai.tool.definitions': '[{"name":"a"},{"na' }), call('b', Q)]],
  ['a denied call', [call('find', Q, native({ decisions: [{ kind: 'policy', verdict: 'deny' }] }), FAILS)]],
  ['two retries', [...repeat(2, () => failing('gpt-4o-mini')), ask(9)]],
  ['retries an hour apart', repeat(3, (index) => ask(9, incident('retry'), { at: 1 + index * 3_600_000 }))],
  [
    'a retry that a dated snapshot answered',
    [failing('gpt-4o-mini'), ask(9, { 'gen_ai.response.model': 'gpt-4o-mini-2024-07-18' })],
  ],
  ['two models, neither failing', [ask(9, { 'gen_ai.request.model': 'gpt-4o' }), ask(9)]],
  ['a tool just short of slow', [call('find', Q, {}, { ms: 29_000 })]],
  ['a tool that waited for a person', [call('pay', Q, {}, { ms: 61_000 }), approval(60_000, { parent: 's0', at: 2 })]],
  ['a short answer', [ask(9, reply('stop', text('No')))]],
  ['a planning turn that ends in a delegation', [ask(9, reply('stop')), { attributes: agent('helper') }]],
  ['a reply that is only a tool call', [ask(9, reply('stop', { type: 'tool_call', name: 'done' }))]],
  ['a reply whose text was withheld', [{ attributes: chat(90, 200, reply('stop')) }]],
  ['a recovery that worked', [ask(9, incident('recovery'))]],
  ['a context that was trimmed', [6, 12, 18, 5, 30, 36].map((size) => ask(size * 1000))],
  ['one large document', [2, 3, 4, 50, 51, 52].map((size) => ask(size * 1000))],
  ['a prefix that was cached', repeat(4, (index) => ask(5000, { [CACHE]: index && 4096 }))],
  ['prompts too short to cache', repeat(20, () => ask(900, { [CACHE]: 0 }))],
  ['nothing known of the prompt or the cache', repeat(4, () => ask(5000))],
  ['a retrieval that admitted one', [{ attributes: native({ retrieval: { candidates: 8, admitted: 1 } }) }]],
  ['a four-minute approval', [approval(240_000)]],
  ['ids on some spans only', [ask(9), ask(9, native({ tenantId: 'a' }))], { attributes: native({ tenantId: 'a' }) }],
  [
    "a helper's own conversation",
    [call('helper', Q), { parent: 's0', attributes: agent('helper', native({ sessionId: 'b' })) }],
    { attributes: native({ sessionId: 'a' }) },
  ],
  [
    'an approval that a later request brought, with the run id',
    [
      approval(9, {
        trace: 'u',
        parent: undefined,
        attributes: native({ kind: 'approval', runId: 'r', requestId: 'b' }),
      }),
    ],
    { attributes: native({ runId: 'r', requestId: 'a' }) },
  ],
];

test.each(FIRES)('%s', (message, parts, root) => {
  const findings = found(parts, root);
  expect(findings).toEqual([expect.stringContaining(message)]);
  expect(findings[0]).not.toContain(FAILS.error);
});

test.each(NEAR_MISSES)('finds nothing in %s', (_, parts, root) => expect(found(parts, root)).toEqual([]));

test('most sample runs of the demo are clean, and the rest show many kinds of problem', () => {
  const { runs } = analyse([samplesUntil(T0).traces]);
  expect(runs.filter(({ findings }) => findings.length > 0).length).toBeLessThan(runs.length / 5);
  expect([...new Set(runs.flatMap(({ findings }) => findings.map(({ type }) => type)))].sort().join(' ')).toBe(
    'answer_cut_off approval_wait context_growth empty_arguments empty_retrieval fallback_model loop retry_storm ' +
      'slow_tool tool_error tool_not_offered uncached_prefix',
  );
});

describe.skipIf(!hasSampleData)('public recordings', () => {
  test('have no findings', () => {
    for (const file of readdirSync(samplePath('otlp')).filter((name) => name !== 'expected.json')) {
      const { runs } = analyse([readFileSync(samplePath('otlp', file), 'utf8')]);
      expect(runs.flatMap(({ findings }) => findings.map(({ message }) => `${file}: ${message}`))).toEqual([]);
    }
  });
});
