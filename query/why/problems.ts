import type { DriftCheck } from '../../model/api/run-detail.js';
import { plural } from '../../model/format.js';
import { groupBy } from '../../model/group-by.js';
import type { Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { actorOf, labelOf, times } from '../../model/step-names.js';
import { hasFailed } from '../../model/step-tree.js';
import type { Problem } from '../../model/why.js';
import { claim, largest, quote } from './claims.js';

const MOST_PROBLEMS = 12;

const problem = (type: string, step: Step, text: string): Problem => ({ type, ...claim(step, text) });

/** Errors, drift and denials first, and then the findings. */
export function problemsOf(run: Run, drift: DriftCheck[]): Problem[] {
  const findings = run.findings.map(({ type, step, message }) =>
    problem(
      type,
      step,
      type === 'tool_error' && step.statusMessage ? `${message} The error: ${quote(step.statusMessage)}` : message,
    ),
  );
  return [...errors(run), ...drifting(run, drift), ...denials(run), ...findings];
}

/** Keeps the first of each type before a second of any. */
export function mostTelling(problems: Problem[]): Problem[] {
  if (problems.length <= MOST_PROBLEMS) return problems;
  const firsts = [...groupBy(problems, ({ type }) => type).values()].map(([first]) => first);
  const kept = new Set([...new Set([...firsts, ...problems])].slice(0, Math.max(MOST_PROBLEMS, firsts.length)));
  const left = problems.filter((each) => !kept.has(each));
  const more = left.length > 0 ? [{ ...left[0], text: `${plural(left.length, 'more problem')} of these kinds.` }] : [];
  return [...problems.filter((each) => kept.has(each)), ...more];
}

/** Where each failure began. One that a finding or a denial already tells of is left out. */
function errors({ tree: { steps }, decisions, toolCalls, outcome }: Run): Problem[] {
  const told = new Uint8Array(steps.length);
  for (const { step, verdict } of decisions) if (verdict === 'deny') told[step.index] = 1;
  for (const step of toolCalls) if (hasFailed(step)) told[step.index] = 1;
  const origins: Step[] = [];
  for (const step of steps.toReversed()) {
    if (hasFailed(step) && !told[step.index] && step.kind !== 'tool') origins.push(step);
    if (step.parent && (hasFailed(step) || told[step.index])) told[step.parent.index] = 1;
  }
  const groups = groupBy(origins.reverse(), (step) => `${step.agent}\0${labelOf(step)}\0${step.errorType}`);
  return [...groups.values()].map(([step, ...more]) => {
    const what = step.kind === 'model' ? `A call to ${labelOf(step)}` : labelOf(step);
    const cause = step.statusMessage || step.errorType;
    const sequel = outcome === 'completed' ? ', and the run went on' : '';
    return problem(
      'error',
      step,
      `${what} failed${times(more.length + 1)}${sequel}.${cause ? ` The error: ${quote(cause)}` : ''}`,
    );
  });
}

function denials({ decisions }: Run): Problem[] {
  // A filtered reply is a finding too.
  const denied = decisions.filter(({ verdict, policy }) => verdict === 'deny' && policy !== 'content_filter');
  const groups = groupBy(denied, ({ step, policy, tool }) => `${step.agent}\0${policy}\0${tool}`);
  return [...groups.values()].map(([{ step, kind, policy, tool, reason, decidedBy }, ...more]) => {
    const check = `${policy ? `the ${kind} ${policy}` : `a${kind === 'approval' ? 'n' : ''} ${kind}`}${decidedBy ? ` (${decidedBy})` : ''}`;
    const what = `${actorOf(step)} was ${tool ? `denied ${tool}` : 'stopped'}${times(more.length + 1)} by ${check}`;
    return problem('denied', step, what + (reason ? `: ${quote(reason)}` : '.'));
  });
}

/** One breach shows in the run's score and in its turns', so only the worst is told, as in the `findings` view. */
function drifting({ tree }: Run, checks: DriftCheck[]): Problem[] {
  const breaches = checks.filter(({ drifted }) => drifted);
  if (breaches.length === 0) return [];
  const worst = largest(
    breaches,
    ({ source, level, score, distance }) =>
      (source === 'spanwake' ? 100 : 0) + (level === 'turn' ? 10 : 0) + (score ?? distance ?? 0),
  );
  const { agent, source, score, distance, threshold, evidence, evidenceSpanId, spanId } = worst;
  const step = tree.steps.find((each) => each.spanId === (evidenceSpanId ?? spanId)) ?? tree.tops[0];
  const figure =
    score === undefined ? `${source} measured a distance of ${distance?.toFixed(2)}` : `a score of ${score.toFixed(2)}`;
  const limit = threshold === undefined ? '' : `, above the threshold of ${threshold.toFixed(2)}`;
  const shown = evidence ? ` The evidence: ${quote(evidence)}` : '';
  return [problem('drift', step, `${agent ?? 'The run'} drifted from its goal: ${figure}${limit}.${shown}`)];
}
