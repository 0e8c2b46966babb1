import { beforeAll, expect, test } from 'vitest';
import type { Run } from '../../../model/run.js';
import { analyse } from '../../support/analyse.js';
import type { TestCollector } from '../../support/collector.js';
import { ask, expand, type Frame } from '../plugin.js';
import { DEMO, documentedQueries, variables } from '../queries.js';
import { draw, sumOf } from '../shapes.js';

/** The figures to expect are added up here from the analysed runs, with no SQL. */
export function demoCases(collector: TestCollector) {
  let runs: Run[];
  let drawn: Record<string, Frame['rows']>;
  const total = (panel: string, column: string) => sumOf(drawn[panel], (row) => row[column]);
  const cost = (some = runs) => sumOf(some, (run) => run.usage.costUsd);
  const verdicts = (verdict: string) =>
    runs.flatMap((run) => run.decisions).filter((d) => d.verdict === verdict).length;

  beforeAll(async () => {
    const { traces, metrics } = DEMO.samples();
    await collector.send(traces, metrics);
    runs = analyse([traces]).runs;
    drawn = await draw(collector, DEMO.view, /^(?!run\/|pipeline\/)/);
  });

  test('fills every panel', () => {
    expect(Object.keys(drawn).filter((name) => drawn[name].length === 0)).toEqual([]);
  });

  test('Overview counts the runs', () => {
    const durations = runs.map((run) => run.durationMs).sort((a, b) => a - b);
    expect(drawn['overview/totals']).toMatchObject([
      {
        runs: runs.length,
        error_rate: expect.closeTo(runs.filter((run) => run.outcome === 'error').length / runs.length, 9),
        runs_with_issues: runs.filter((run) => run.issues > 0).length,
        p95_ms: expect.closeTo(durations[Math.floor(0.95 * runs.length)], 2),
      },
    ]);
    for (const panel of ['outcomes', 'by-name']) expect(total(`overview/${panel}`, 'runs')).toBe(runs.length);
    const newestFirst = runs.toSorted((a, b) => b.startMs - a.startMs).map((run) => run.runId);
    expect(drawn['overview/recent'].map((row) => row.run_id)).toEqual(newestFirst.slice(0, 50));
  });

  test('Cost gives one total, however it is split', () => {
    for (const panel of [
      'overview/cost',
      'cost/totals',
      'cost/by-agent',
      'cost/by-model',
      'cost/by-tenant',
      'cost/cost',
    ])
      expect(total(panel, 'cost_usd'), panel).toBeCloseTo(cost(), 6);
    const input = sumOf(runs, (run) => run.usage.inputTokens);
    expect(total('cost/tokens', 'cached_input') + total('cost/tokens', 'other_input')).toBe(input);
    expect(total('cost/totals', 'cache_share')).toBeCloseTo(sumOf(runs, (run) => run.usage.cacheReadTokens) / input, 9);
    expect(drawn['cost/dearest'][0].cost_usd).toBeCloseTo(Math.max(...runs.map((run) => cost([run]))), 9);
    expect(drawn['cost/unpriced']).toMatchObject([
      { model: 'qwen3:32b', calls: total('cost/totals', 'unpriced_calls') },
    ]);
  });

  test('Governance counts each verdict, and lists who waits', () => {
    for (const panel of ['totals', 'by-policy', 'by-agent', 'by-scope']) {
      for (const verdict of ['allow', 'deny', 'rewrite', 'escalate'])
        expect(total(`governance/${panel}`, verdict), `${panel} ${verdict}`).toBe(verdicts(verdict));
    }
    const waiting = runs.filter((run) => run.outcome === 'waiting').map((run) => run.runId);
    expect(drawn['governance/waiting'].map((row) => row.run_id).sort()).toEqual(waiting.sort());
  });

  test('Tools and models counts the calls, and calls no used tool unused', () => {
    const calls = runs.flatMap((run) => run.toolCalls);
    for (const panel of ['tool-totals', 'tools', 'tool-calls'])
      expect(total(`tools/${panel}`, 'calls')).toBe(calls.length);
    for (const panel of ['model-totals', 'models', 'model-calls', 'finish-reasons'])
      expect(total(`tools/${panel}`, 'calls')).toBe(sumOf(runs, (run) => run.modelCallCount));
    expect(total('tools/tools', 'errors')).toBe(calls.filter((call) => call.status === 'error').length);
    expect(total('tools/incidents', 'times')).toBe(sumOf(runs, (run) => run.incidents.length));
    // The demo's runtime reports its fallback, so none is inferred as well.
    expect(drawn['tools/incidents'].filter(({ type }) => type === 'fallback')).toMatchObject([
      { rule: 'provider-overloaded' },
    ]);
    const used = new Set(calls.map((call) => call.tool));
    const unused = new Set(runs.flatMap((run) => run.offeredTools).filter((tool) => !used.has(tool)));
    expect(new Set(drawn['tools/unused'].map((row) => row.tool))).toEqual(unused);
  });

  test('Drift accounts for every run, and leads with the worst', () => {
    const [{ scored_runs, drifted_runs, not_scorable, pending }] = drawn['drift/totals'];
    expect(scored_runs + Math.round(not_scorable * runs.length) + pending).toBe(runs.length);
    expect(total('drift/distribution', 'runs')).toBe(scored_runs);
    expect(drawn['drift/distribution']).toHaveLength(10);
    expect(drifted_runs).toBeGreaterThan(0);
    expect(drawn['drift/worst'].filter((row) => row.score > 0.75)).toHaveLength(drifted_runs);
    expect(drawn['drift/worst'][0].evidence).not.toBe('');
  });

  test('Run draws the largest run as one tree, and a graph with both ends of every edge', async () => {
    const run = runs.filter((each) => each.outcome === 'completed').sort((a, b) => b.spanCount - a.spanCount)[0];
    const one = await draw(collector, { from: 0, to: 1, variables: { run_id: run.runId } }, /^run\//);
    expect(one['run/text']).toEqual([{ goal: run.goal, answer: run.answer }]);
    const spans = one['run/waterfall'];
    expect(spans).toHaveLength(run.spanCount);
    const roots = spans.filter((span) => !spans.some(({ spanID }) => spanID === span.parentSpanID));
    expect(roots).toMatchObject([{ parentSpanID: '', startTime: expect.closeTo(run.startMs, 1) }]);
    const ends = one['run/graph/edges'].flatMap(({ source, target }) => [source, target]);
    expect(new Set(ends)).toEqual(new Set(one['run/graph'].map(({ id }) => id)));
    expect(one['run/decisions']).toHaveLength(run.decisions.length);
    expect(one['run/drift'][0]).toMatchObject({ level: 'run', source: 'spanwake' });
  });

  test('a variable offers what those before it leave, and narrows the panels', async () => {
    const { service } = runs[0];
    const view = { ...DEMO.view, variables: { service } };
    const own = runs.filter((run) => run.service === service);
    const { rows } = await ask(collector, expand(variables.agent, view));
    expect(rows.map(({ choice }) => choice)).toEqual([...new Set(own.flatMap((run) => run.agents))].sort());
    expect(await draw(collector, view, /^overview\/(totals|cost)/)).toMatchObject({
      'overview/totals': [{ runs: own.length }],
      'overview/cost': [{ cost_usd: expect.closeTo(cost(own), 6) }],
    });
  });

  test('the portal gets the rows that Grafana does', async () => {
    const { rows } = await collector.api(`/dashboards/tools/panels/tools?from=${DEMO.view.from}&to=${DEMO.view.to}`);
    expect(rows).toEqual(drawn['tools/tools'].map(Object.values));
  });

  test('every query in docs/sql.md finds something', async () => {
    const found: Record<string, Frame['rows']> = {};
    for (const [title, sql] of Object.entries(documentedQueries())) {
      found[title] = (await ask(collector, sql.replaceAll('now()', `toDateTime(${DEMO.view.to / 1000})`))).rows;
      expect(found[title].length, title).toBeGreaterThan(0);
    }
    expect(Object.keys(found).length).toBeGreaterThanOrEqual(12);
    expect(sumOf(found['Cost per agent'], (row) => row.usd)).toBeCloseTo(cost(), 2);
    expect(found['Runs with a similar goal, by wording: 0 is the same text'][0].goal).toMatch(/refund/i);
  });
}
