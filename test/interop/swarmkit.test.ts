import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, it, onTestFinished } from 'vitest';
import { scratch } from '../import/support.js';
import { CLI, useCollector } from '../support/collector.js';
import { startModelServer } from '../support/model-server.js';
import { prepare, runOnce, serveSession } from './swarmkit/client.js';
import { REFUND, supportDesk } from './swarmkit/script.js';

const collector = useCollector();

async function session(otlpPath: string) {
  const model = await startModelServer(supportDesk);
  onTestFinished(() => model.close());
  return { model, ...prepare(scratch(), model.url, collector.url + otlpPath) };
}

/** What SwarmKit itself says of each run in a workspace, by run id. */
function ownTotals(workspace: string) {
  const folder = join(workspace, '.swarmkit/traces');
  return readdirSync(folder)
    .sort()
    .map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')))
    .map((trace) => ({
      run_id: trace.run_id,
      model_calls: trace.llm_calls + trace.agent_steps.length,
      tool_calls: trace.agent_steps.flatMap((step: any) => step.tool_calls).length,
      input_tokens: trace.total_input_tokens,
      output_tokens: trace.total_output_tokens,
    }));
}

async function select(columns: string, view: string, ids: string[], order = 'run_id') {
  await collector.flush();
  return collector.sql(
    `SELECT ${columns} FROM ${view} WHERE run_id IN (${ids.map((id) => `'${id}'`)}) ORDER BY ${order}`,
  );
}

it('counts a team run as SwarmKit does: from the bare endpoint, and again with its workspace', async () => {
  const { model, workspace, env } = await session('');
  await runOnce({ workspace, env });
  const own = ownTotals(workspace);
  const ids = [own[0].run_id];
  const totals = () => select(Object.keys(own[0]).join(), 'runs', ids);
  const decisions = async () =>
    (await select('kind, policy, verdict', 'decisions', ids, 'time')).map((row) => Object.values(row).join(' '));

  expect(await totals()).toEqual(own);
  expect(await select('name, outcome', 'runs', ids)).toEqual([{ name: 'refunds', outcome: 'unknown' }]);
  expect(await decisions()).toEqual(['policy issue-refund deny']);
  expect(await collector.sql("SELECT sum(value) AS runs FROM metrics WHERE name = 'swarmkit.runs.total'")).toEqual([
    { runs: 1 },
  ]);

  expect((await collector.cli('import', workspace)).code).toBe(0);
  expect(await totals()).toEqual(own);
  const store = new Database(join(workspace, '.swarmkit/store.sqlite'));
  const [job] = store.prepare('SELECT usage_cost_usd FROM jobs').all() as any[];
  store.close();
  expect(await select('outcome, goal, answer, cost_usd, version', 'runs', ids)).toEqual([
    {
      outcome: 'completed',
      goal: REFUND.goal,
      answer: REFUND.answer,
      cost_usd: expect.closeTo(job.usage_cost_usd, 9),
      version: '1.2.0',
    },
  ]);
  expect(await decisions()).toEqual([
    'policy find-order allow',
    'policy issue-refund deny',
    'gate promise-check deny',
    'gate promise-check allow',
  ]);
  // SwarmKit does not count its judges' calls, but every call that was made is there to read.
  expect(await collector.sql("SELECT count() AS calls FROM spans WHERE kind = 'model'")).toEqual([
    { calls: model.calls.length },
  ]);
});

it('follows a workspace while `swarmkit serve` writes to it', async () => {
  const { workspace, env } = await session('/v1/traces');
  const importer = spawn(process.execPath, [CLI, 'import', workspace, '--follow', '--url', collector.url]);
  onTestFinished(() => void importer.kill('SIGKILL'));
  const jobs = await serveSession({ workspace, env });
  const ids = Object.values(jobs);
  const outcomes = async () => (await select('outcome', 'runs', ids, 'start_time')).map(({ outcome }) => outcome);
  await expect
    .poll(outcomes, { timeout: 30_000, interval: 500 })
    .toEqual(['completed', 'completed', 'error', 'completed', 'waiting']);
  importer.kill('SIGINT');
  expect(await once(importer, 'exit')).toEqual([0, null]);

  const own = ownTotals(workspace);
  expect(await select(Object.keys(own[0]).join(), 'runs', ids)).toEqual(own);
  expect(await select('verdict, decided_by', 'decisions', [jobs.approved, jobs.waiting], 'time')).toEqual([
    { verdict: 'allow', decided_by: 'anonymous' },
    { verdict: 'escalate', decided_by: '' },
  ]);
  const metrics = await collector.sql("SELECT DISTINCT name FROM metrics WHERE name LIKE 'swarmkit.%'");
  expect(metrics).toHaveLength(11);

  // Following left nothing that an import of the finished workspace would put right.
  const spans = async () => (await collector.flush(), collector.sql('SELECT * FROM spans ORDER BY trace_id, span_id'));
  const followed = await spans();
  await collector.cli('import', workspace);
  expect(await spans()).toEqual(followed);
});
