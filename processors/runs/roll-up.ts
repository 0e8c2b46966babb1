import type { Content } from '../../model/content.js';
import type { At, Run } from '../../model/run.js';
import type { RunTree, Step } from '../../model/step.js';
import { sumUsage } from '../../model/usage.js';
import type { Prices } from '../price/prices.js';
import { countModelCalls } from './count-usage.js';
import { collectDecisions, countIssues } from './governance.js';
import { identify } from './identity.js';
import { collectIncidents } from './incidents.js';
import { isRoot, leadOf, outcomeOf } from './outcome.js';
import { answerSources, firstText, textSources } from './run-text.js';
import { workAbove } from './trace.js';

/** Everything about a run but its findings. */
export function rollUp(tree: RunTree, contentOf: (step: Step) => Content, prices: Prices): Run {
  const { steps, tops } = tree;
  const root = tops.find((top) => isRoot(top) && leadOf(top)) ?? tops.find(isRoot) ?? tops[0];
  const lead = leadOf(root) ?? steps.find(({ kind }) => kind === 'run' || kind === 'agent') ?? root;
  const { name, version, source, origin, sessionId, userId, ids, imported, declaredAgents } = identify(
    root,
    lead,
    steps,
  );
  const { outcome, outcomeReason } = outcomeOf(tree);
  const calls = countModelCalls(tree, prices);
  const decisions = collectDecisions(tree, calls);
  const { startMs, endMs, spanCount, agents, turns, toolCalls, evaluations, reportedDrift } = survey(steps);

  const sources = textSources(tree);
  const goal = firstText(sources.goal, (content) => content.goal, contentOf);
  const answer = firstText(answerSources(sources, tree, outcome), (content) => content.answer, contentOf);
  const offeredTools = new Set(sources.tools.flatMap((step) => contentOf(step).tools.map((tool) => tool.name)));

  return {
    tree,
    runId: tree.runId,
    traceId: root.traceId,
    traceIds: tree.traceIds,
    name,
    service: root.service,
    environment: root.environment,
    version,
    source,
    origin,
    sessionId,
    userId,
    ids,
    imported,
    outcome,
    outcomeReason,
    startMs,
    durationMs: Math.round((endMs - startMs) * 1000) / 1000,
    spanCount,
    issues: countIssues(tree, decisions, outcome === 'error'),
    goal,
    answer,
    scorable:
      Boolean(goal && (answer || toolCalls.length > 0 || outcome === 'running')) ||
      turns.some((turn) => turn.inputLength && turn.outputLength),
    usage: sumUsage(calls),
    modelCallCount: calls.reduce((sum, call) => sum + call.calls, 0),
    unpricedCalls: calls.filter(({ usage }) => usage.costUsd === undefined && (usage.inputTokens || usage.outputTokens))
      .length,
    modelCalls: calls.filter(({ step }) => step.usageScope !== 'mirror'),
    toolCalls,
    turns,
    agents,
    declaredAgents,
    offeredTools: [...offeredTools],
    decisions,
    incidents: collectIncidents({ steps, calls, toolCalls, turns }, outcome),
    evaluations,
    reportedDrift,
    findings: [],
  };
}

type Survey = Pick<Run, 'startMs' | 'spanCount' | 'agents' | 'turns' | 'toolCalls' | 'evaluations' | 'reportedDrift'>;

function survey(steps: Step[]): Survey & { endMs: number } {
  const agents = new Set<string>();
  const evaluations: Run['evaluations'] = [];
  const reportedDrift: Run['reportedDrift'] = [];
  const toolCalls: Step[] = [];
  let turns: Step[] = [];
  let [startMs, endMs, spanCount] = [Infinity, 0, 0];
  for (const step of steps) {
    startMs = Math.min(startMs, step.startMs);
    endMs = Math.max(endMs, step.endMs);
    if (step.signal === 'span') spanCount++;
    if (step.agent !== undefined) agents.add(step.agent);
    if (step.kind === 'agent' && !repeatsParent(step)) turns.push(step);
    if (step.kind === 'tool' && !repeatsParent(step)) toolCalls.push(step);
    addReports(evaluations, step.evaluations, step);
    addReports(reportedDrift, step.reportedDrift, step);
  }
  // Where a run is one agent's work, its span is that agent's too.
  if (turns.length === 0) turns = steps.filter(({ kind, agent, parent }) => kind === 'run' && agent && !parent);
  return { startMs, endMs, spanCount, agents: [...agents], turns, toolCalls, evaluations, reportedDrift };
}

function addReports<T>(list: At<T>[], reported: T[] | undefined, step: Step): void {
  if (reported) for (const item of reported) list.push({ ...item, step });
}

/** A client and a server, or two instrumentations, each make a span for the same call. The outer one counts. */
function repeatsParent(step: Step): boolean {
  const outer = workAbove(step);
  if (outer?.kind !== step.kind) return false;
  if (step.kind === 'agent') return outer.agent === step.agent;
  // As `tool.execution` is inside `tool`: a phase of the outer call.
  if (step.source === outer.source && step.name.startsWith(`${outer.name}.`)) return true;
  return step.toolCallId && outer.toolCallId ? step.toolCallId === outer.toolCallId : step.tool === outer.tool;
}
