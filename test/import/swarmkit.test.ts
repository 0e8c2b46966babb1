import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
import { HOURS, NOTICE, OUTAGE_GOAL, REFUND } from '../interop/swarmkit/script.js';
import { analyse } from '../support/analyse.js';
import { decisionsOf, imported, recording, scratch, totals } from './support.js';

const serve = recording('swarmkit-serve');
const ids = serve.result();
const whole = await imported(serve.workspace);
const runOf = (id: string, { runs }: Pick<typeof whole, 'runs'> = whole) => runs.find((run) => run.runId === id)!;

function ownTotals(id: string) {
  const trace = JSON.parse(readFileSync(join(serve.workspace, '.swarmkit/traces', `${id}.json`), 'utf8'));
  return {
    model_calls: trace.llm_calls + trace.agent_steps.length,
    tool_calls: trace.agent_steps.flatMap((step: any) => step.tool_calls).length,
    input_tokens: trace.total_input_tokens,
    output_tokens: trace.total_output_tokens,
  };
}

function edit(workspace: string, file: string, sql: string) {
  const database = new Database(join(workspace, '.swarmkit', file));
  database.exec(sql);
  return database;
}

describe("SwarmKit's spans alone", () => {
  it('give its own totals and the refused call, and no outcome', () => {
    const wire = analyse(serve.traces);
    for (const id of Object.values<string>(ids)) {
      expect(totals(runOf(id, wire))).toEqual(ownTotals(id));
      expect(runOf(id, wire).outcome).toBe('unknown');
    }
    expect(decisionsOf(runOf(ids.refund, wire))).toEqual([
      ['order-clerk', 'policy', 'issue-refund', 'issue-refund', 'deny'],
    ]);
  });
});

describe('a SwarmKit workspace', () => {
  it('has the true outcome, the goal and the answer', () => {
    expect(whole.runs.map((run) => [run.name, run.outcome, run.goal])).toEqual([
      ['refunds', 'completed', REFUND.goal],
      ['front-desk', 'completed', HOURS.goal],
      ['front-desk', 'error', OUTAGE_GOAL],
      ['notices', 'completed', NOTICE.goal],
      ['notices', 'waiting', NOTICE.goal],
    ]);
    expect(runOf(ids.refund)).toMatchObject({ answer: REFUND.answer, origin: 'serve', issues: 2 });
    expect(runOf(ids.outage)).toMatchObject({ outcomeReason: expect.stringContaining('retired'), issues: 1 });
    expect(runOf(ids.outage).turns.map((turn) => turn.status)).toEqual(['unset', 'error']);
    expect(runOf(ids.approved).outcomeReason).toBeUndefined();
    expect(whole.report.skipped).toEqual([]);
  });

  it("has SwarmKit's own totals, alone and with the spans in either order", () => {
    const mixes = [whole.requests, [...serve.traces, ...whole.requests], [...whole.requests, ...serve.traces]];
    for (const mix of mixes.map((requests) => analyse(requests))) {
      expect(mix.runs).toHaveLength(5);
      for (const id of Object.values<string>(ids)) {
        expect(totals(runOf(id, mix))).toEqual(ownTotals(id));
        expect(runOf(id, mix).outcome).toBe(runOf(id).outcome);
        expect(decisionsOf(runOf(id, mix))).toEqual(decisionsOf(runOf(id)));
      }
    }
    const { attributes } = JSON.parse(whole.requests[0])
      .resourceSpans.flatMap((each: any) => each.scopeSpans[0].spans)
      .find((span: any) => JSON.stringify(span).includes(`{"stringValue":"${ids.refund}"}`));
    const ownCost = attributes.find(({ key }: any) => key === 'swarmkit.job.cost_usd').value.doubleValue;
    expect(runOf(ids.refund).usage.costUsd).toBeCloseTo(ownCost, 9);
  });

  it('prices every call that the spans price, also in a job that failed or paused', () => {
    const wire = analyse(serve.traces);
    for (const id of [ids.hours, ids.outage, ids.approved, ids.waiting]) {
      expect(runOf(id, wire).usage.costUsd).toBeGreaterThan(0);
      expect(runOf(id).usage.costUsd).toBeCloseTo(runOf(id, wire).usage.costUsd!, 9);
    }
  });

  it("leaves a model on the user's own llama-server unpriced", async () => {
    const workspace = scratch(serve.workspace);
    const path = join(workspace, '.swarmkit/traces', `${ids.outage}.json`);
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('gpt-4o-mini', 'gpt-oss-20b'));
    edit(workspace, 'prompts.sqlite', "UPDATE prompts SET model = 'gpt-oss-20b'").close();
    const { usage } = runOf(ids.outage, await imported(workspace));
    expect([usage.inputTokens, usage.costUsd]).toEqual([93, undefined]);
  });

  it('has who delegated what to whom, and who never fired', () => {
    const delegated = (id: string) =>
      runOf(id)
        .turns.filter((turn) => turn.parent?.kind === 'agent')
        .map((turn) => [turn.parent?.agent, turn.agent, whole.contentOf(turn).goal, whole.contentOf(turn).answer]);
    expect(delegated(ids.refund)).toEqual([
      ['coordinator', 'order-clerk', REFUND.clerkTask, REFUND.clerkAnswer],
      ['coordinator', 'policy-advisor', REFUND.advisorTask, REFUND.advisorAnswer],
    ]);
    expect(delegated(ids.hours)).toEqual([['greeter', 'librarian', HOURS.task, HOURS.answer]]);
    const { declaredAgents, agents } = runOf(ids.refund);
    expect(declaredAgents.filter(({ agent }) => !agents.includes(agent))).toEqual([
      { agent: 'escalations', parent: 'coordinator' },
    ]);
  });

  it('has tool calls, gates, approvals, prompts and its own drift scores', () => {
    const run = runOf(ids.refund);
    expect(decisionsOf(run)).toEqual([
      ['order-clerk', 'policy', 'find-order', 'find-order', 'allow'],
      ['order-clerk', 'policy', 'issue-refund', 'issue-refund', 'deny'],
      ['coordinator', 'gate', 'promise-check', undefined, 'deny'],
      ['coordinator', 'gate', 'promise-check', undefined, 'allow'],
    ]);
    expect(run.decisions[2].reason).toBe('It promises a date.');
    expect(whole.contentOf(run.decisions[2].step).matched).toBe('guaranteed by tonight');
    expect(whole.contentOf(run.toolCalls[0]).arguments).toBe('{"order":"1042"}');
    expect(whole.contentOf(run.toolCalls[0]).result).toContain('lid cracked');
    expect(whole.contentOf(run.turns.at(-1)!).answer).toBe(REFUND.answer);

    const call = whole.contentOf(run.tree.steps.find((step) => step.kind === 'model' && step.agent === 'order-clerk')!);
    expect(call.system).toMatch(/^You are the order clerk/);
    expect(call.tools.map(({ name }) => name)).toEqual(['find-order', 'issue-refund']);
    expect(call.outputMessages[0].parts).toMatchObject([{ type: 'tool_call', name: 'find-order' }]);
    expect(run.reportedDrift.map(({ step, source, threshold }) => [step.agent, source, threshold])).toEqual(
      ['order-clerk', 'policy-advisor', 'coordinator'].map((agent) => [agent, 'swarmkit', 0.85]),
    );

    expect(runOf(ids.approved).decisions).toMatchObject([
      { kind: 'approval', verdict: 'allow', decidedBy: 'anonymous' },
    ]);
    expect(runOf(ids.approved).decisions[0].waitMs).toBeGreaterThan(0);
    expect(runOf(ids.waiting).decisions).toMatchObject([{ verdict: 'escalate', waitMs: undefined }]);
  });

  it('takes an answer that was given only to the review queue', async () => {
    const workspace = scratch(serve.workspace);
    const gate = `${ids.waiting}:writer`;
    const artifact_ref = /\w+:writer#\w+/.exec(whole.requests[0].slice(whole.requests[0].indexOf(`${gate}#`)))![0];
    const review = { status: 'rejected', resolved_by: 'manager-1', artifact_ref, output: { gate_id: gate } };
    mkdirSync(join(workspace, '.swarmkit/reviews'));
    writeFileSync(join(workspace, '.swarmkit/reviews/item.json'), JSON.stringify(review));
    expect(runOf(ids.waiting, await imported(workspace)).decisions).toMatchObject([
      { verdict: 'deny', decidedBy: 'manager-1', waitMs: undefined },
    ]);
  });

  it('sends no text to another machine without the flag', async () => {
    const url = 'https://collector.example';
    const remote = await imported(serve.workspace, { url });
    expect(remote.requests.join()).not.toMatch(
      /kettle|Saturday|stocktake|You are|promises|retired|Reads well|readonly/i,
    );
    expect(remote.report.notes.join()).toContain('--send-text');
    expect(remote.runs.map((run) => [run.outcome, totals(run), decisionsOf(run)])).toEqual(
      whole.runs.map((run) => [run.outcome, totals(run), decisionsOf(run)]),
    );
    expect((await imported(serve.workspace, { url, sendText: true })).requests).toEqual(whole.requests);
  });

  it('reads what is still in the write-ahead log, NULs and all, and changes no file', async () => {
    const workspace = scratch(serve.workspace);
    const sql = `PRAGMA journal_mode = WAL; UPDATE jobs SET input = 'a' || char(0) || 'b' WHERE id = '${ids.hours}'`;
    const writer = edit(workspace, 'store.sqlite', sql);
    const files = () =>
      ['store.sqlite', 'store.sqlite-wal', 'audit.sqlite'].map((file) =>
        readFileSync(join(workspace, '.swarmkit', file), 'hex'),
      );
    const before = files();
    expect(runOf(ids.hours, await imported(join(workspace, '.swarmkit'))).goal).toBe('a\0b');
    expect(files()).toEqual(before);
    writer.close();
  });

  it.each(['store.sqlite', 'audit.sqlite', 'prompts.sqlite', 'traces'])('counts once without %s', async (name) => {
    const workspace = scratch(serve.workspace);
    rmSync(join(workspace, '.swarmkit', name), { recursive: true });
    const mix = analyse([...(await imported(workspace)).requests, ...serve.traces]);
    for (const id of Object.values<string>(ids)) {
      const { model_calls, ...rest } = ownTotals(id);
      expect(totals(runOf(id, mix))).toMatchObject(name === 'traces' ? rest : { model_calls, ...rest });
    }
  });

  it('reports a bad row, a bad file and a bad database, and takes the rest', async () => {
    const workspace = scratch(serve.workspace);
    edit(workspace, 'store.sqlite', `UPDATE jobs SET created_at = 'noon' WHERE id = '${ids.hours}'`).close();
    const [trace] = readdirSync(join(workspace, '.swarmkit/traces'));
    writeFileSync(join(workspace, '.swarmkit/traces', trace), '{"run_id":');
    writeFileSync(join(workspace, '.swarmkit/prompts.sqlite'), 'This is no database, though it is long enough.');
    const { report, runs } = await imported(workspace);
    expect(report.skipped.map(({ at }) => at).sort()).toEqual([
      'prompts.sqlite',
      'store.sqlite, row 2',
      `traces/${trace}`,
    ]);
    expect(runs).toHaveLength(5);
  });

  it("gives a run its topology's version only if the file is older than the run", async () => {
    const workspace = scratch(serve.workspace);
    utimesSync(join(workspace, 'topologies/refunds.yaml'), 0, 0);
    utimesSync(join(workspace, 'topologies/front-desk.yaml'), 4e9, 4e9);
    const result = await imported(workspace);
    expect([ids.refund, ids.hours].map((id) => runOf(id, result).version)).toEqual(['1.2.0', undefined]);
  });
});
