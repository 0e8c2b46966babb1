import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { analyse } from '../support/analyse.js';
import { span, T0, traces } from '../support/otlp.js';
import { fixture, imported, scratchFile } from './support.js';

const FILE = fixture('agentswarms-rows.json');
const tables = JSON.parse(readFileSync(FILE, 'utf8'));
const { runs, requests, contentOf } = await imported(FILE);
const asLines = (rows: object[]) => scratchFile('rows.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
const counted = (list: typeof runs) =>
  list.flatMap((run) => run.modelCalls).reduce((sum, { usage }) => sum + (usage.inputTokens ?? 0), 0);

describe('AgentSwarms rows', () => {
  it('give a swarm run and a chat turn their text, and count each usage once', () => {
    const [swarm, chat] = [runs[0], runs.at(-1)!];
    expect(swarm).toMatchObject({
      goal: 'Sum up the release notes.',
      answer: 'Two fixes and a faster start.',
      outcome: 'completed',
    });
    expect(swarm.usage).toMatchObject({ inputTokens: 200, outputTokens: 40, costUsd: 0.0012 });
    expect(contentOf(swarm.turns[0]).goal).toBe('Write a digest of the notes.');
    expect(contentOf(swarm.tree.steps[1]).documents).toMatchObject([{ id: 'notes.md', score: 0.8 }]);
    expect(chat).toMatchObject({ goal: 'What is 6 times 7?', answer: 'It is 42.', sessionId: 'conv-1', decisions: [] });
    expect(chat.toolCalls.map((call) => [call.tool, contentOf(call).arguments, contentOf(call).result])).toEqual([
      ['calculator', '{"expression":"6*7"}', '42'],
    ]);
    expect(counted(runs)).toBe(290);
  });

  it('take the place of the spans that were received, in either order', () => {
    const [runId, stepId, callId] = [tables.swarm_runs[0], tables.swarm_run_steps[1], tables.execution_traces[0]].map(
      ({ id }) => id.replaceAll('-', ''),
    );
    const usage = { 'gen_ai.usage.input_tokens': 200, 'gen_ai.usage.output_tokens': 40 };
    const sent = (trace: string, id: string, source: string, parent?: string) =>
      span({
        trace,
        id: id.slice(0, 16),
        parent,
        at: runs[0].startMs - T0,
        attributes: { 'agentswarms.source': source, ...usage },
      });
    const wire = traces([
      sent(runId, runId, 'swarm_run'),
      sent(runId, stepId, 'swarm_step', runId.slice(0, 16)),
      sent(callId, callId, 'llm_call'),
    ]);
    for (const mix of [analyse([wire, ...requests]), analyse([...requests, wire])]) {
      expect(mix.runs.map((run) => [run.runId, run.spanCount, run.goal])).toEqual(
        runs.map((run) => [run.runId, run.spanCount, run.goal]),
      );
      expect(counted(mix.runs)).toBe(290);
    }
  });

  it("are the same one to a line, with JSON columns as text and Postgres's own times", async () => {
    const rows = Object.values<object[]>(tables).flat();
    const asText = (value: unknown) => (value && typeof value === 'object' ? JSON.stringify(value) : value);
    const saved = rows.map((row) =>
      Object.fromEntries(
        Object.entries(row).map(([key, value]) => [
          key,
          key.endsWith('_at') ? value.replace('T', ' ').slice(0, -3) : asText(value),
        ]),
      ),
    );
    expect((await imported(asLines(saved))).requests).toEqual(requests);
  });

  it('show the runs that are never exported, and name a bad row', async () => {
    const [run] = tables.swarm_runs;
    const other = (digit: string, status: string) => ({
      ...run,
      id: run.id.replaceAll('1', digit),
      status,
      finished_at: null,
    });
    const { runs, report } = await imported(
      asLines([other('7', 'cancelled'), { ...run, id: '12' }, other('9', 'suspended')]),
    );
    expect(runs.map(({ outcome }) => outcome)).toEqual(['cancelled', 'waiting']);
    expect(report.skipped).toEqual([{ at: 2, reason: 'id: expected a UUID' }]);
  });
});
