import type { DriftCheck, Place, RunDetail, StepRow } from '../../model/api/run-detail.js';
import type { RunSummary } from '../../model/api/runs.js';
import { clip } from '../../model/format.js';
import type { At, Run } from '../../model/run.js';
import type { Verdict } from '../../model/vocabulary.js';
import { Conditions } from '../conditions.js';
import { groupBy } from '../../model/group-by.js';
import type { LoadedRun } from '../load-run.js';
import type { Reader } from '../reader.js';
import { inMs, known } from '../rows.js';
import { callGraph } from './call-graph.js';
import { readSummaries } from './list.js';
import { usageByAgent, usageByModel, usageByStep } from './usage-shares.js';

const STERNEST_FIRST: Verdict[] = ['deny', 'escalate', 'rewrite', 'unknown', 'allow'];
const LONGEST_ERROR = 300;

export async function runDetail(reader: Reader, loaded: LoadedRun): Promise<RunDetail> {
  const { run } = loaded;
  const [summary, drift] = await Promise.all([runSummary(reader, loaded), driftChecks(reader, loaded)]);
  return {
    run: summary,
    traceIds: run.traceIds,
    ids: Object.fromEntries(run.ids),
    steps: stepRows(run),
    byAgent: usageByAgent(run),
    byModel: usageByModel(run),
    graph: callGraph(run),
    decisions: placed(run.decisions),
    findings: placed(run.findings),
    incidents: placed(run.incidents),
    evaluations: placed(run.evaluations),
    drift,
  };
}

/** The fresh analysis, with what only the stored row knows: its drift, and that a running run has gone silent. */
export async function runSummary(reader: Reader, { tenant, run }: LoadedRun): Promise<RunSummary> {
  const { runId, traceId, name, service, version, source, sessionId, userId, outcomeReason, goal, answer } = run;
  const { startMs, durationMs, spanCount, agents, unpricedCalls, usage, issues } = run;
  const stored = (await readSummaries(reader, [{ tenant, runId, startMs }])).at(0);
  return {
    ...{ tenant, runId, traceId, name, service, environment: run.environment || undefined, version, source },
    ...{
      sessionId,
      userId,
      outcome: run.outcome === 'running' && stored?.outcome === 'unknown' ? 'unknown' : run.outcome,
    },
    ...{ outcomeReason, startMs, durationMs, spanCount, agents, unpricedCalls, usage, issues, goal, answer },
    modelCalls: run.modelCallCount,
    toolCalls: run.toolCalls.length,
    findings: run.findings.length + Number(stored?.drift.drifted || run.reportedDrift.some(({ drifted }) => drifted)),
    drift: stored?.drift ?? { state: run.scorable ? 'pending' : 'no_text', drifted: false },
  };
}

/** The run's own check first, then its turns' in order. */
export async function driftChecks(reader: Reader, { tenant, run }: LoadedRun): Promise<DriftCheck[]> {
  const where = new Conditions(reader, tenant).equal('run_id', run.runId);
  where.add(`run_start_time BETWEEN ${where.time(run.startMs - 1)} AND ${where.time(run.startMs + 1)}`);
  const rows = await reader.database.rows<DriftCheck>(
    `SELECT span_id AS spanId, ${inMs('time')} AS timeMs, agent, level, distance, score, threshold, drifted, source,
      evidence_span_id AS evidenceSpanId, evidence
    FROM drift
    WHERE ${where.sql}
    ORDER BY level, time, span_id, source`,
    where.params,
  );
  return rows.map(known);
}

function stepRows(run: Run): StepRow[] {
  const usageOf = usageByStep(run);
  const decisionsOf = groupBy(run.decisions, ({ step }) => step);
  return run.tree.steps.map((step) => {
    const decisions = decisionsOf.get(step);
    return {
      spanId: step.spanId,
      parent: step.parent?.index,
      depth: step.depth,
      kind: step.kind,
      name: step.name,
      agent: step.agent,
      model: step.model,
      tool: step.tool,
      offsetMs: Math.round((step.startMs - run.startMs) * 1000) / 1000,
      durationMs: step.durationMs,
      error: step.status === 'error' ? clip(step.statusMessage || (step.errorType ?? ''), LONGEST_ERROR) : undefined,
      usage: usageOf.get(step),
      verdict: decisions && STERNEST_FIRST.find((stern) => decisions.some(({ verdict }) => verdict === stern)),
    };
  });
}

/** In the order of time. */
function placed<Item extends object>(items: At<Item>[]): (Item & Place)[] {
  return items
    .map(({ step, ...item }) => {
      const timeMs = (item as { timeMs?: number }).timeMs ?? step.startMs;
      return { ...(item as Item), step: step.index, spanId: step.spanId, timeMs, agent: step.agent };
    })
    .sort((a, b) => a.timeMs - b.timeMs);
}
