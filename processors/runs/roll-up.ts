import type { Content } from '../../model/content.js';
import type { Facts } from '../../model/facts.js';
import type { At, Run } from '../../model/run.js';
import type { RunTree, Step } from '../../model/step.js';
import { sumUsage } from '../../model/usage.js';
import type { Prices } from '../price/prices.js';
import { countModelCalls } from './count-usage.js';
import { collectDecisions, countIssues } from './governance.js';
import { isRoot, leadOf, outcomeOf } from './outcome.js';
import { firstText, textSources } from './run-text.js';

/** Everything about a run but its findings. */
export function rollUp(tree: RunTree, contentOf: (step: Step) => Content, prices: Prices): Run {
  const { steps, tops } = tree;
  const root = tops.find((top) => isRoot(top) && leadOf(top)) ?? tops.find(isRoot) ?? tops[0];
  const lead = leadOf(root) ?? steps.find(({ kind }) => kind === 'run' || kind === 'agent') ?? root;
  const shared = sharedFacts([root, lead], steps);
  const { outcome, outcomeReason } = outcomeOf(tree);
  const calls = countModelCalls(tree, prices);
  const decisions = collectDecisions(tree, calls);
  const { startMs, endMs, spanCount, agents, turns, toolCalls, reports } = survey(steps);

  const sources = textSources(tree);
  const goal = firstText(sources.goal, (content) => content.goal, contentOf);
  const answer = outcome === 'running' ? undefined : firstText(sources.answer, (content) => content.answer, contentOf);
  const offeredTools = new Set(sources.tools.flatMap((step) => contentOf(step).tools.map((tool) => tool.name)));

  return {
    tree,
    runId: tree.runId,
    traceId: root.traceId,
    traceIds: tree.traceIds,
    name: shared.runName ?? (lead.kind === 'run' ? lead.name : (lead.agent ?? agents[0] ?? lead.name)),
    service: root.service,
    environment: root.environment,
    version: shared.version,
    source: lead.source ?? shared.source,
    origin: shared.origin,
    sessionId: shared.sessionId,
    userId: shared.userId,
    ids: otherIds(shared),
    imported: shared.imported === true,
    outcome,
    outcomeReason,
    startMs,
    durationMs: Math.round((endMs - startMs) * 1000) / 1000,
    spanCount,
    issues: countIssues(tree, decisions, outcome === 'error'),
    goal,
    answer,
    scorable:
      Boolean(goal && (answer || outcome === 'running')) || turns.some((turn) => turn.inputLength && turn.outputLength),
    usage: sumUsage(calls),
    modelCallCount: calls.reduce((sum, call) => sum + call.calls, 0),
    unpricedCalls: calls.filter(({ usage }) => usage.costUsd === undefined && (usage.inputTokens || usage.outputTokens))
      .length,
    modelCalls: calls.filter(({ step }) => step.usageScope !== 'mirror'),
    toolCalls,
    turns,
    agents,
    declaredAgents: shared.declaredAgents ?? [],
    offeredTools: [...offeredTools],
    decisions,
    incidents: reports.incidents,
    evaluations: reports.evaluations,
    reportedDrift: reports.reportedDrift,
    findings: [],
  };
}

type Shared = Partial<Facts>;

/** Ids are often on one span only. The root's word counts first, then the lead's, then each step's in turn. */
function sharedFacts(first: Step[], steps: Step[]): Shared {
  let runName, version, source, origin, sessionId, userId, imported, declaredAgents;
  let tenantId, actorId, requestId, correlationId, threadId, turnId, operationId;
  for (const list of [first, steps]) {
    for (const step of list) {
      runName ??= step.runName;
      version ??= step.version;
      source ??= step.source;
      origin ??= step.origin;
      sessionId ??= step.sessionId;
      userId ??= step.userId;
      imported ??= step.imported;
      declaredAgents ??= step.declaredAgents;
      tenantId ??= step.tenantId;
      actorId ??= step.actorId;
      requestId ??= step.requestId;
      correlationId ??= step.correlationId;
      threadId ??= step.threadId;
      turnId ??= step.turnId;
      operationId ??= step.operationId;
    }
  }
  return {
    runName,
    version,
    source,
    origin,
    sessionId,
    userId,
    imported,
    declaredAgents,
    tenantId,
    actorId,
    requestId,
    correlationId,
    threadId,
    turnId,
    operationId,
  };
}

const OTHER_IDS = (['tenant', 'actor', 'request', 'correlation', 'thread', 'turn', 'operation'] as const).map(
  (name) => [name, `${name}Id`] as const,
);

function otherIds(shared: Shared): Run['ids'] {
  const ids: Run['ids'] = [];
  for (const [name, fact] of OTHER_IDS) if (shared[fact] !== undefined) ids.push([name, shared[fact]]);
  return ids;
}

interface Survey extends Pick<Run, 'startMs' | 'spanCount' | 'agents' | 'turns' | 'toolCalls'> {
  endMs: number;
  reports: Pick<Run, 'incidents' | 'evaluations' | 'reportedDrift'>;
}

function survey(steps: Step[]): Survey {
  const reports: Survey['reports'] = { incidents: [], evaluations: [], reportedDrift: [] };
  const agents = new Set<string>();
  const turns: Step[] = [];
  const toolCalls: Step[] = [];
  let [startMs, endMs, spanCount] = [Infinity, 0, 0];
  for (const step of steps) {
    startMs = Math.min(startMs, step.startMs);
    endMs = Math.max(endMs, step.endMs);
    if (step.signal === 'span') spanCount++;
    if (step.agent !== undefined) agents.add(step.agent);
    if (step.kind === 'agent' && !repeatsParent(step)) turns.push(step);
    if (step.kind === 'tool' && !repeatsParent(step)) toolCalls.push(step);
    addReports(reports.incidents, step.incidents, step);
    addReports(reports.evaluations, step.evaluations, step);
    addReports(reports.reportedDrift, step.reportedDrift, step);
    if ((step.attempt ?? 1) > 1 && !step.incidents) reports.incidents.push({ type: 'retry', step });
  }
  return { startMs, endMs, spanCount, agents: [...agents], turns, toolCalls, reports };
}

function addReports<T>(list: At<T>[], reported: T[] | undefined, step: Step): void {
  if (reported) for (const item of reported) list.push({ ...item, step });
}

const MOST_SPANS_BETWEEN = 4;

/** A client and a server, or two instrumentations, each make a span for the same call. The outer one counts. */
function repeatsParent(step: Step): boolean {
  let outer = step.parent;
  for (let between = 0; outer?.kind === 'other' && between < MOST_SPANS_BETWEEN; between++) outer = outer.parent;
  if (outer?.kind !== step.kind) return false;
  if (step.kind === 'agent') return outer.agent === step.agent;
  return step.toolCallId && outer.toolCallId ? step.toolCallId === outer.toolCallId : step.tool === outer.tool;
}
