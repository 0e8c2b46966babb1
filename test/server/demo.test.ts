import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { samplesUntil } from '../../server/demo/samples.js';
import { analyse } from '../support/analyse.js';
import { useCollector } from '../support/collector.js';
import { T0 } from '../support/otlp.js';

const collector = useCollector(['--demo']);
const HOUR = 3_600_000;

test('the demo fills every view with marked samples', async () => {
  await collector.flush();
  const [runs] = await collector.sql(`
    SELECT toUInt32(count()) AS n, countIf(tenant != 'demo' OR service NOT LIKE 'sample-%') = 0 AS marked,
      countIf(outcome = 'running') > 0 AS running, countIf(outcome = 'error') > 0 AS failed
    FROM runs`);
  expect(collector.output).toContain(`sent ${runs.n} sample runs`);
  expect(runs.n).toBeGreaterThanOrEqual(150);
  expect(runs).toMatchObject({ marked: 1, running: 1, failed: 1 });

  const distinct = async (query: string) => (await collector.sql(query)).map(({ x }) => x).sort();
  expect(await distinct('SELECT DISTINCT kind AS x FROM decisions')).toEqual([
    'approval',
    'gate',
    'guardrail',
    'policy',
  ]);
  expect(await distinct('SELECT DISTINCT model AS x FROM model_calls WHERE input_tokens AND cost_usd IS NULL')).toEqual(
    ['qwen3:32b'],
  );
  expect(await distinct('SELECT DISTINCT name AS x FROM metrics WHERE value > 0')).toEqual([
    'swarmkit.compression.bytes_saved.total',
    'swarmkit.compression.ratio',
  ]);
});

test('the faster views add up to the same as the full ones', async () => {
  const usage = 'run_id, agent, model, provider, sum(input_tokens), sum(cache_read_tokens), round(sum(cost_usd), 9)';
  const modelTimings = `run_timings ARRAY JOIN model_agents AS agent, model_names AS model, model_failed AS failed,
    model_finish_reasons AS finish_reason, model_counts AS calls, model_us / 1000 AS duration_ms`;
  const toolTimings = `run_timings ARRAY JOIN tool_agents AS agent, tool_names AS tool, tool_failed AS failed,
    tool_us / 1000 AS duration_ms`;
  for (const [columns, fast, full] of [
    [usage, 'model_spend', 'model_calls'],
    ['run_id, agent, model, failed, finish_reason, sum(calls), max(duration_ms)', modelTimings, 'model_calls'],
    ['run_id, agent, tool, failed, count(), max(duration_ms)', toolTimings, 'tool_calls'],
  ]) {
    const rows = (view: string) => collector.sql(`SELECT ${columns} FROM ${view} GROUP BY ALL ORDER BY ALL`);
    const expected = await rows(full);
    expect(expected.length).toBeGreaterThan(100);
    expect(await rows(fast)).toEqual(expected);
  }
});

test('a later start repeats the same runs, finishes those that were running, and adds only newer ones', () => {
  const earlier = analyse([samplesUntil(T0).traces]).runs;
  const later = analyse([samplesUntil(T0).traces, samplesUntil(T0 + 2 * HOUR).traces]).runs;
  const identity = ({ runId }: (typeof later)[number]) => runId;
  const common = later.filter(({ startMs }) => startMs < T0);
  expect(common.map(identity)).toEqual(earlier.map(identity));
  expect(earlier.some(({ outcome }) => outcome === 'running')).toBe(true);
  expect(common.some(({ outcome }) => outcome === 'running')).toBe(false);
  expect(Math.max(...earlier.map(({ startMs, durationMs }) => startMs + durationMs))).toBeLessThanOrEqual(T0);
});

test('the example agent makes a run, which is all that is left without --demo', async () => {
  const env = { ...process.env, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/agent.ts'], { env });
  await collector.kill();
  collector.args = [];
  await collector.start();
  await collector.flush();

  const runs = await collector.sql('SELECT * FROM runs');
  expect(runs).toMatchObject([{ name: 'forecaster', outcome: 'completed', model_calls: 2, tool_calls: 1 }]);
  expect(stdout).toContain(runs[0].answer);
  expect(stdout).toContain(runs[0].trace_id);
});
