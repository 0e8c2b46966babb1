import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { analyse } from '../support/analyse.js';
import { decisionsOf, fixture, imported, incidentsOf, LLOYAL, scratchFile, totals } from './support.js';

const text = readFileSync(LLOYAL, 'utf8');
const { runs, contentOf, requests } = await imported(LLOYAL);
const [answered, cutOff] = runs;

describe('a lloyal trace', () => {
  it('makes a run of each answer, and one of the remainder, timed from the name of the file', () => {
    expect(runs.map((run) => [run.outcome, run.goal])).toEqual([
      ['completed', 'Why are spring tides so high?'],
      ['unknown', 'Explain neap tides.'],
    ]);
    expect(answered.answer).toMatch(/^The sun and the moon/);
    expect(answered.startMs).toBe(Date.parse('2026-09-30T06:12:32.590Z'));
    expect(answered.durationMs).toBe(1330);
    expect(cutOff.sessionId).toBe(answered.sessionId);
  });

  it('counts a retried call once, and leaves input tokens and cost unknown', () => {
    expect(totals(answered)).toEqual({ model_calls: 5, tool_calls: 2, input_tokens: undefined, output_tokens: 132 });
    expect(answered.usage.costUsd).toBeUndefined();
    expect(
      answered.toolCalls.map((call) => [contentOf(call).arguments, contentOf(call).result, call.statusMessage]),
    ).toEqual([
      ['{"query":"spring tides"}', '{"passages":["Sun and moon align."]}', ''],
      ['{"query":"Fundy"}', undefined, 'index offline'],
    ]);
  });

  it('gives each agent its own task, result and prompt', () => {
    expect(answered.turns.map((turn) => [contentOf(turn).goal, contentOf(turn).answer, turn.status])).toEqual([
      ['Find the cause of spring tides.', 'Sun and moon pull in line.', 'unset'],
      ['Find the tidal range at Fundy.', undefined, 'error'],
      [undefined, 'About sixteen metres', 'unset'],
    ]);
    const first = contentOf(answered.turns[0].children[0]);
    expect(first.system).toBe('You research tides.');
    expect(first.outputMessages[0].parts.map(({ type }) => type)).toEqual(['reasoning', 'tool_call']);
    expect(answered.offeredTools).toEqual(['search', 'report']);
  });

  it('has the guards, nudges, drops and recoveries, with a refused call once', () => {
    expect(decisionsOf(answered)).toEqual([
      ['agent-1', 'guardrail', 'query_dedup', 'search', 'deny'],
      ['agent-2', 'policy', 'auth_reject', 'shell', 'deny'],
    ]);
    expect(incidentsOf(answered)).toEqual([
      [undefined, 'refusal', 'pressure_init'],
      [undefined, 'wait', 'pause'],
      ['agent-1', 'nudge', 'query_dedup'],
      ['agent-1', 'retry', undefined],
      ['agent-2', 'retry', undefined],
      ['agent-2', 'recovery_failed', 'tool_result_failed'],
      ['agent-3', 'retry', undefined],
      ['agent-3', 'drop', 'wind_down'],
      ['agent-3', 'recovery', undefined],
    ]);
  });

  it('has the retrieval funnel under its tool call, and keeps the other events', () => {
    const stages = answered.toolCalls[0].children;
    expect(stages.map(({ name, retrieval }) => [name, retrieval])).toEqual([
      ['bm25', { candidates: 400, admitted: 40 }],
      ['rerank', { candidates: 40, admitted: 2, topScore: 0.91, threshold: 0.3 }],
    ]);
    expect(contentOf(stages[1]).documents[0]).toMatchObject({ text: 'Sun and moon align.', score: 0.91 });
    expect(answered.tree.steps.filter(({ kind }) => kind === 'memory')).toHaveLength(1);
    for (const type of ['branch:create', 'branch:prune', 'entailment:search', 'harbour:lookup']) {
      expect(requests[0]).toContain(`"name":"${type}"`);
    }
  });

  it('reads version 5: prompts by order, a delegation, and a joined query and answer', async () => {
    const startMs = Date.UTC(2026, 7, 20);
    const {
      runs: [run],
      contentOf,
    } = await imported(fixture('lloyal-v5.jsonl'), { startMs });
    expect(run).toMatchObject({
      startMs,
      goal: 'Compare two kettles.\n\nBe brief.',
      answer: 'Steel wins.\n\nIt lasts longer.',
    });
    expect(totals(run)).toMatchObject({ model_calls: 6, tool_calls: 2, output_tokens: 100 });
    const [, helper] = run.turns;
    expect(contentOf(helper).goal).toBe('Price the steel one.');
    expect(helper.parent?.parent?.parent).toBe(run.toolCalls[0]);
    expect(run.toolCalls[1].statusMessage).toBe('rate limited');
    expect(incidentsOf(run).map(([, type, rule]) => `${type} ${rule}`)).toEqual([
      'nudge time_nudge',
      'drop time_exceeded',
      'recovery_failed no_tool_call',
    ]);
  });

  it('gives the same spans when gzipped, with CRLF and a byte order mark', async () => {
    const saved = gzipSync(`\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect((await imported(scratchFile(`${basename(LLOYAL)}.gz`, saved))).requests).toEqual(requests);
  });

  it('says which lines it skipped, and takes the others', async () => {
    const lines = text.split('\n');
    lines.splice(3, 0, 'Warning: low memory', '{"type":"agent:turn","traceId":99,"ts":"late"}');
    const { report, runs } = await imported(scratchFile(basename(LLOYAL), `${lines.join('\n')}{"traceId":57,"ty`));
    expect(report.skipped.map(({ at }) => at)).toEqual([4, 5, 59]);
    expect(report.skipped[1].reason).toMatch(/^ts: /);
    expect(runs.map(totals)).toEqual([answered, cutOff].map(totals));
  });

  it('leaves no stray span behind when any part of the file was imported first', async () => {
    const lines = text.split('\n');
    const spanIds = (bodies: string[]) =>
      analyse(bodies).runs.map((run) => run.tree.steps.map((step) => step.spanId).sort());
    for (let count = 1; count < lines.length; count += 3) {
      const part = await imported(scratchFile(basename(LLOYAL), lines.slice(0, count).join('\n')));
      expect(spanIds([...part.requests, ...requests])).toEqual(spanIds(requests));
    }
  });
});
