// What the processors' tests show of a pure function, shown of the views of a real collector.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answers, asks } from '../dialects/support.js';
import { analyse } from '../support/analyse.js';
import { useCollector } from '../support/collector.js';
import { agent, chat, log, logs, span, tool, traceId, traces } from '../support/otlp.js';
import { hasSampleData, samplePath } from '../support/sample-data.js';
import { codingSessions, deliveries, inOrder, randomRecords } from './arrivals.js';

const collector = useCollector(['--attributes', '{goal: app.question}', '--prices', '[{model: own-*, input: 2}]']);

test('records that come in any order, again and with analyses between, end as the same runs', async () => {
  const cases = [
    codingSessions,
    ...Array.from({ length: 30 }, (_, seed) => fc.sample(randomRecords(`r${seed}-`), { seed, numRuns: 1 })[0]),
  ];
  const records = cases.flat();
  const [requests] = fc.sample(deliveries(records, 4), { seed: 1, numRuns: 1 });
  const batch = Math.ceil(requests.length / 5);
  for (let from = 0; from < requests.length; from += batch) await collector.send(...requests.slice(from, from + batch));

  const expected = analyse(inOrder(records)).runs.map((run) => ({
    run_id: run.runId,
    name: run.name,
    environment: run.environment,
    span_count: run.spanCount,
    model_calls: run.modelCallCount,
    tool_calls: run.toolCalls.length,
    input_tokens: run.usage.inputTokens ?? null,
    goal: run.goal ?? '',
    issues: run.issues,
    outcome: run.outcome,
  }));
  const stored = await collector.sql(`SELECT ${Object.keys(expected[0]).join()} FROM runs`);
  const byId = (a: { run_id: string }, b: { run_id: string }) => a.run_id.localeCompare(b.run_id);
  expect(stored.map((row) => ({ ...row, goal: row.goal ?? '' })).sort(byId)).toEqual(expected.sort(byId));

  const turns = await collector.sql("SELECT run_id FROM runs WHERE source = 'codex' ORDER BY start_time");
  expect(JSON.stringify(await collector.api(`/runs/${turns[1].run_id}`))).toContain('second');
});

test("a late root gives the run its fields across a restart, and its total is not added to its calls'", async () => {
  const late = (id: string, more: object) => span({ trace: 'late', id, ...more });
  const calls = [
    late('c1', { parent: 'a', attributes: chat(100, 10, asks('inner')) }),
    late('c2', { parent: 'a', attributes: chat(200, 20) }),
  ];
  const choice = {
    ...log({
      trace: 'late',
      span: 'c2',
      attributes: { 'event.name': 'gen_ai.choice' },
      body: { message: { content: 'Done.' } },
    }),
    timeUnixNano: '0',
    observedTimeUnixNano: calls[0].startTimeUnixNano,
  };
  const children = traces(calls, { 'service.name': 'worker', 'deployment.environment.name': 'staging' });
  await collector.send(logs([choice]), children, children);
  await collector.kill();
  await collector.start();
  const root = late('a', {
    at: -3e10,
    ms: 4e10,
    attributes: agent('lead', { 'app.question': 'Outer?', 'gen_ai.usage.input_tokens': 300 }),
  });
  await collector.send(traces([root], { 'deployment.environment.name': 'production' }), children);

  const where = `WHERE run_id = '${traceId('late')}'`;
  expect(
    await collector.sql(`SELECT name, environment, goal, answer, span_count, input_tokens FROM runs ${where}`),
  ).toEqual([
    { name: 'lead', environment: 'production', goal: 'Outer?', answer: 'Done.', span_count: 3, input_tokens: 300 },
  ]);
  expect(
    await collector.sql(`SELECT count() AS calls, sum(output_tokens) AS output FROM model_calls ${where}`),
  ).toEqual([{ calls: 2, output: 30 }]);
});

test('an emoji that lies across a cut leaves valid text, in SQL and in the API', async () => {
  const texts = ['', 'a'].map((shift) => shift + '😀'.repeat(100_000));
  const failed = (text: string, index: number) =>
    span({ trace: `emoji ${index}`, id: 'a', error: text, attributes: agent('emoji', asks(text)) });
  await collector.send(traces(texts.map(failed)));
  const rows = await collector.sql(
    "SELECT run_id, isValidUTF8(concat(goal, outcome_reason)) AS valid FROM runs WHERE name = 'emoji'",
  );
  expect(rows.map(({ valid }) => valid)).toEqual([1, 1]);
  for (const path of ['/runs', ...rows.map((row) => `/runs/${row.run_id}`)]) {
    // Only half of a pair is written as an escape.
    expect(JSON.stringify(await collector.api(path)).match(/.{0,30}\\ud[89a-f]/)).toBeNull();
  }
});

test('a call is priced, or is unpriced and not free', async () => {
  const models = ['gpt-4o-mini', 'openai/gpt-4o-mini', 'invented-9', 'own-model', 'billed'];
  const call = (model: string, at: number) =>
    span({
      trace: 'prices',
      id: model,
      at,
      attributes: chat(1e6, 0, {
        'gen_ai.request.model': model,
        'gen_ai.usage.cost': model === 'billed' ? 7.5 : undefined,
        ...answers(''),
      }),
    });
  await collector.send(traces(models.map(call)));
  const rows = await collector.sql(
    `SELECT cost_usd FROM model_calls WHERE run_id = '${traceId('prices')}' ORDER BY time`,
  );
  expect(rows.map((row) => row.cost_usd)).toEqual([0.15, 0.15, null, 2, 7.5]);
});

test('hundreds of names, in runs of many months, come back with the ids and times of their spans', async () => {
  const MONTH_MS = 31 * 86_400_000;
  const call = (trace: string, at: number, index: number) =>
    span({ trace, id: `call ${index}`, at: at + index * 1.001, ms: index / 8, attributes: tool(`größe ${index}`) });
  const calls = [
    ...Array.from({ length: 300 }, (_, index) => call('many tools', 0, index)),
    ...Array.from({ length: 30 }, (_, index) => call(`month ${index}`, -index * MONTH_MS, index)),
  ];
  await collector.send(traces(calls));
  const rows = (runId: string, time: string, view: string) =>
    collector.sql(`
      SELECT ${runId} AS run, span_id, tool, ${time} AS began, duration_ms
      FROM ${view}
      WHERE tool LIKE 'größe %'
      ORDER BY run, span_id`);
  const stored = await rows('run_id', 'toUnixTimestamp64Micro(time)', 'tool_calls');
  expect(stored).toHaveLength(calls.length);
  expect(stored).toEqual(await rows('trace_id', 'toUnixTimestamp64Micro(toDateTime64(start_time, 6))', 'spans'));
});

test.skipIf(!hasSampleData)('the public recordings have their expected totals in the views', async () => {
  const expected: Record<string, any> = JSON.parse(readFileSync(samplePath('otlp', 'expected.json'), 'utf8'));
  await collector.send(...Object.keys(expected).map((file) => readFileSync(samplePath('otlp', file), 'utf8')));
  const calls = await collector.sql('SELECT span_id, input_tokens, output_tokens FROM model_calls');
  for (const { model_call_span_ids: ids, input_tokens, output_tokens } of Object.values(expected)) {
    const own = calls.filter((call) => ids.includes(call.span_id));
    const sum = (column: string) => own.reduce((total, call) => total + call[column], 0) || null;
    expect([own.length, sum('input_tokens'), sum('output_tokens')]).toEqual([ids.length, input_tokens, output_tokens]);
  }
});
