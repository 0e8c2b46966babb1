import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { nativeAttributes as native } from '../../model/native-attributes.js';
import { align } from '../../query/diff/align.js';
import { change } from '../../query/diff/changes.js';
import { criticalPath } from '../../query/why/critical-path.js';
import { explain } from '../../query/why/explain.js';
import { samplesUntil } from '../../server/demo/samples.js';
import { analyse } from '../support/analyse.js';
import { useCollector } from '../support/collector.js';
import { agent, chat, span, spanId, T0, tool, traceId, traces, type SpanSpec } from '../support/otlp.js';

const under = (trace: string, ...specs: Omit<SpanSpec, 'trace'>[]) =>
  specs.map((spec, index) => span({ trace, parent: index ? 'root' : undefined, ...spec }));
const call = (name: string, args: string, result = 'ok') =>
  tool(name, { 'gen_ai.tool.call.arguments': args, 'gen_ai.tool.call.result': result });

describe('the critical path', () => {
  test('counts work done side by side once, and passes over plumbing that only stays open', () => {
    const spans = under(
      't',
      { id: 'root', ms: 1000, attributes: agent('clerk') },
      { id: 'connection', ms: 1000 },
      { id: 'slow', at: 0, ms: 600, attributes: tool('slow') },
      { id: 'quick', at: 0, ms: 200, attributes: tool('quick') },
      { id: 'reply', at: 700, ms: 300, attributes: chat(9, 9) },
    );
    expect(explain(analyse([traces(spans)]).runs[0]).time.map(({ label, share }) => [label, share])).toEqual([
      ['tool slow', 0.6],
      ['gpt-4o-mini, for clerk', 0.3],
      ['clerk, outside any traced call', 0.1],
    ]);
  });

  test('adds up to the duration of any tree', () => {
    const shape = fc.array(fc.tuple(fc.nat(20), fc.nat(100), fc.nat(100), fc.boolean()), { maxLength: 20 });
    const property = fc.property(shape, (rows) => {
      const spans = rows.map(([parent, at, ms, works], index) =>
        span({ trace: 't', id: `s${index}`, parent: `s${parent}`, at, ms, attributes: works ? tool('x') : {} }),
      );
      const [run] = analyse([traces([...spans, span({ trace: 't', id: 's20', attributes: agent('a') })])]).runs;
      const { ownMs, idleMs } = criticalPath(run.tree);
      expect(Math.min(idleMs, ...ownMs)).toBeGreaterThanOrEqual(0);
      expect(ownMs.reduce((a, b) => a + b, idleMs)).toBeCloseTo(run.durationMs);
    });
    fc.assert(property, { seed: 5 });
  });
});

test('every claim about every sample run points at one of its spans', () => {
  for (const run of analyse([samplesUntil(T0).traces]).runs) {
    const { summary, flow, time, money, problems, suggestions } = explain(run);
    const claims = [summary, ...flow, ...time, ...money, ...problems, ...suggestions];
    const ids = new Set(run.tree.steps.map((step) => step.spanId));
    expect(claims.filter((claim) => !ids.has(claim.spanId) || /undefined|NaN/.test(claim.text))).toEqual([]);
    expect(problems.length > 0).toBe(run.issues + run.findings.length > 0);
  }
});

describe('alignment', () => {
  const steps = (values: number[]) => values.map((whole) => ({ kind: whole % 2, agent: 0, label: whole % 6, whole }));

  test('keeps every step once and in order, and pairs only steps of one kind', () => {
    const list = fc.array(fc.nat(150), { maxLength: 300, size: 'max' }).map(steps);
    const property = fc.property(list, list, (a, b) => {
      const pairs = align(a, b);
      expect(pairs.flatMap(([i]) => i ?? [])).toEqual([...a.keys()]);
      expect(pairs.flatMap(([, j]) => j ?? [])).toEqual([...b.keys()]);
      expect(pairs.filter(([i = -1, j = -1]) => a[i] && b[j] && a[i].kind !== b[j].kind)).toEqual([]);
    });
    fc.assert(property, { seed: 5, numRuns: 40 });
  });

  test('falls into line again after a long insertion', () => {
    const range = (from: number, count: number) => Array.from({ length: count }, (_, index) => from + index);
    const [a, b] = [range(0, 5000), [...range(0, 100), ...range(9000, 2000), ...range(100, 4900)]].map(steps);
    expect(align(a, b).filter(([i = -1, j = -1]) => a[i]?.whole === b[j]?.whole)).toHaveLength(5000);
  });

  test('shows long text where it differs, and ignores the order of keys', () => {
    const [{ a, b }] = change('prompt', `${'x '.repeat(500)}be kind`, `${'x '.repeat(500)}be brief`);
    expect([a, b]).toEqual([expect.stringMatching(/^….*be kind$/), expect.stringMatching(/^….*be brief$/)]);
    expect(change('arguments', '{"a":1,"b":2}', '{"b": 2, "a": 1}')).toEqual([]);
    expect(change('arguments', '{"id":90071992547409930}', '{"id":90071992547409931}')).toHaveLength(1);
  });
});

describe('on a collector', () => {
  const collector = useCollector();
  const [A, B] = [traceId('a'), traceId('b')];
  const reportedDrift = [{ source: 'swarmkit', distance: 0.9, threshold: 0.75, drifted: true }];

  beforeAll(() =>
    collector.send(
      traces([
        ...under(
          'a',
          { id: 'root', ms: 100, attributes: agent('clerk') },
          { id: 'plan', at: 1, attributes: chat(100, 10, { 'gen_ai.system_instructions': 'Be kind.' }) },
          { id: 'find', at: 20, attributes: call('find', '{"order":1}') },
          { id: 'check', at: 40, attributes: call('check', '{"order":1}') },
          { id: 'reply', at: 60, attributes: chat(200, 20) },
          { id: 'note', at: 80, attributes: call('note', '{"text":"done"}') },
        ),
        ...under(
          'b',
          {
            id: 'root',
            ms: 200,
            attributes: agent('clerk', native({ reportedDrift: [...reportedDrift, ...reportedDrift] })),
          },
          {
            id: 'plan',
            at: 1,
            attributes: chat(150, 10, { 'gen_ai.system_instructions': 'Be brief.', 'gen_ai.request.model': 'gpt-4o' }),
          },
          { id: 'find', at: 20, attributes: call('find', '{"order":2}') },
          { id: 'pay', at: 40, ms: 100, attributes: call('pay', '{"order":1}'), error: 'declined \x1b[2J' },
          { id: 'reply', at: 150, attributes: chat(200, 20) },
        ),
      ]),
    ),
  );

  test('why tells what went wrong, and where', async () => {
    const why = await collector.api(`/runs/${B.slice(0, 8)}/why`);
    expect(why.problems).toMatchObject([
      { type: 'drift', spanId: spanId('root') },
      { type: 'tool_error', spanId: spanId('pay') },
    ]);
    expect(why.time[0]).toMatchObject({ label: 'tool pay', share: 0.5 });
    expect(why.money[0].label).toBe('gpt-4o, for clerk');

    const { stdout } = await collector.cli('why', B);
    expect(stdout).toContain('clerk completed in 200ms. It made 2 model calls and 2 tool calls, for 380 tokens');
    expect(stdout).toContain('pay failed for clerk.');
    expect(stdout).not.toContain('\x1b');
    expect(await collector.api(`/runs/${A}/why`)).toMatchObject({ problems: [], suggestions: [] });
  });

  test('the findings view lists a run that drifted once, and the run counts it', async () => {
    expect(await collector.sql('SELECT run_id, type, message FROM findings ORDER BY type')).toMatchObject([
      {
        run_id: B,
        type: 'drift',
        message: 'clerk drifted from its goal: swarmkit measured a distance of 0.90, above the threshold of 0.75.',
      },
      { run_id: B, type: 'tool_error' },
    ]);
    expect(await collector.sql('SELECT toUInt32(sum(findings)) AS n FROM runs')).toEqual([{ n: 2 }]);
  });

  test('diff aligns the steps, and names each change', async () => {
    const { rows, totals } = await collector.api(`/diff?a=${A}&b=${B}`);
    expect(
      rows.map(({ state, changes }: any) => [
        state,
        ...changes.map(Object.values).map((each: string[]) => each.join(' | ')),
      ]),
    ).toEqual([
      ['same'],
      ['changed', 'model | gpt-4o-mini | gpt-4o', 'system prompt | Be kind. | Be brief.'],
      ['changed', 'arguments | {"order":1} | {"order":2}'],
      ['changed', 'tool | check | pay', 'status | ok | failed'],
      ['same'],
      ['removed'],
    ]);
    expect(totals).toContainEqual({ label: 'input tokens', unit: 'count', a: 300, b: 350 });

    const { stdout } = await collector.cli('diff', A.slice(0, 8), B.slice(0, 8));
    expect(stdout).toMatch(/time +100ms +200ms +\+100ms \(\+100%\)/);
    expect(stdout).toMatch(/~ +tool check → pay/);
    expect((await collector.api(`/diff?a=${A}&b=${A}`)).counts).toEqual({ same: 6, changed: 0, removed: 0, added: 0 });
  });

  test('diff names what is missing', async () => {
    await expect(collector.api(`/diff?a=${A}`)).rejects.toThrow(/400.*Name two runs/);
    await expect(collector.api(`/diff?a=${A}&b=nope`)).rejects.toThrow(/404.*nope/);
  });
});
