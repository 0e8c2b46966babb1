import type { DriftCheck } from '../../model/api/run-detail.js';
import { formatCost, formatCount, formatDuration, plural, totalTokens } from '../../model/format.js';
import type { Run } from '../../model/run.js';
import type { Outcome } from '../../model/vocabulary.js';
import type { Explanation } from '../../model/why.js';
import type { Reader } from '../reader.js';
import { openRun } from '../resolve-run.js';
import { driftChecks, runSummary } from '../runs/detail.js';
import { claim, listed, quote } from './claims.js';
import { flowOf } from './flow.js';
import { whereMoneyWent } from './money.js';
import { mostTelling, problemsOf } from './problems.js';
import { suggestionsFor } from './suggestions.js';
import { whereTimeWent } from './time.js';

const ENDINGS: Record<Outcome, string> = {
  completed: 'completed in',
  error: 'failed after',
  cancelled: 'was cancelled after',
  waiting: 'is waiting, after',
  running: 'is still running, after',
  unknown: 'ran for',
};

/** A plain account of the run that `given` names. It needs no model. */
export async function explainRun(reader: Reader, given: string, tenant?: string): Promise<Explanation> {
  const loaded = await openRun(reader, given, tenant);
  const [{ outcome }, drift] = await Promise.all([runSummary(reader, loaded), driftChecks(reader, loaded)]);
  return explain({ ...loaded.run, outcome }, drift);
}

export function explain(run: Run, drift: DriftCheck[] = []): Explanation {
  const { runId, name, outcome, tree, traceId } = run;
  const root = tree.tops.find((top) => top.traceId === traceId) ?? tree.tops[0];
  const problems = problemsOf(run, drift);
  if (outcome === 'error' && problems.length === 0)
    problems.push({ type: 'error', ...claim(root, 'The run reports a failure, and none of its steps does.') });
  return {
    runId,
    name,
    outcome,
    summary: claim(root, summarise(run)),
    flow: flowOf(run, root),
    time: whereTimeWent(run),
    money: whereMoneyWent(run),
    problems: mostTelling(problems),
    suggestions: suggestionsFor(run, problems),
  };
}

function summarise(run: Run): string {
  const { name, outcome, outcomeReason, usage } = run;
  const ending = `${name} ${ENDINGS[outcome]} ${formatDuration(run.durationMs)}`;
  const unreported = outcome === 'unknown' ? ', and did not say how it ended' : '';
  const reason = outcomeReason && outcome !== 'completed' ? `: ${quote(outcomeReason)}` : '';
  const tokens = totalTokens(usage);
  const work = [
    run.modelCallCount && plural(run.modelCallCount, 'model call'),
    run.toolCalls.length && plural(run.toolCalls.length, 'tool call'),
  ].filter((part) => part !== 0);
  const spent = [
    tokens && `${formatCount(tokens)} tokens`,
    usage.costUsd && formatCost(usage.costUsd, run.unpricedCalls),
  ].filter(Boolean);
  const made =
    work.length > 0 ? ` It made ${listed(work)}${spent.length > 0 ? `, for ${spent.join(' and ')}` : ''}.` : '';
  const stop = /[.!?]”$/.test(reason) ? '' : '.';
  return ending + unreported + reason + stop + made;
}
