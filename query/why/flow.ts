import type { Decision } from '../../model/facts.js';
import { formatDuration, plural } from '../../model/format.js';
import { groupBy } from '../../model/group-by.js';
import type { ModelCall, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { labelOf, times } from '../../model/step-names.js';
import { hasFailed, nearest } from '../../model/step-tree.js';
import type { FlowLine } from '../../model/why.js';
import { claim, listed, quote } from './claims.js';

const MOST_TURNS = 20;
const VERDICT_WORDS = { deny: 'denied', rewrite: 'rewritten', escalate: 'escalated', unknown: 'with no verdict' };

/** What was asked, a line for each agent's turn, and what was answered. */
export function flowOf(run: Run, root: Step): FlowLine[] {
  const line = (step: Step, text: string, depth = 0): FlowLine => ({ ...claim(step, text), depth });
  const isTurn = new Set(run.turns);
  const turns = nearest(run.tree.steps, (step) => isTurn.has(step));
  const callerOf = ({ parent }: Step): Step | undefined => parent && turns[parent.index];
  const deeds = deedsByTurn(run, (step) => turns[step.index], callerOf);

  const lines: FlowLine[] = run.goal ? [line(root, `Asked ${quote(run.goal)}`)] : [];
  const outside = deeds(undefined);
  if (outside)
    lines.push(line(root, `${run.turns.length > 0 ? 'Outside its agents, the run' : 'The run'} ${outside}.`));
  const depths = new Map<Step | undefined, number>([[undefined, -1]]);
  for (const turn of run.turns.slice(0, MOST_TURNS)) {
    const depth = (depths.get(callerOf(turn)) ?? 0) + 1;
    depths.set(turn, depth);
    const [did, took] = [deeds(turn), formatDuration(turn.durationMs)];
    const ending = hasFailed(turn) ? `It failed after ${took}.` : `It took ${took}.`;
    lines.push(line(turn, `${turn.agent} ${did || 'ran, with no traced calls'}. ${ending}`, depth));
  }
  const rest = run.turns.slice(MOST_TURNS);
  if (rest.length > 0) lines.push(line(rest[0], `Then ${plural(rest.length, 'more turn')}: ${tally(rest)}.`));

  const unplaced = run.modelCalls.filter((call) => call.calls > 0 && isRemainder(run, call));
  for (const { step, calls } of unplaced.slice(0, 1))
    lines.push(line(step, `The run's totals show ${plural(calls, 'more model call')} than its steps do.`));
  const ran = new Set(run.agents);
  const idle = run.outcome === 'running' ? [] : run.declaredAgents.filter(({ agent }) => !ran.has(agent));
  if (idle.length > 0) lines.push(line(root, `Declared, but never ran: ${listed(idle.map(({ agent }) => agent))}.`));
  if (run.answer) lines.push(line(root, `Answered ${quote(run.answer)}`));
  return lines;
}

type TurnOf = (step: Step) => Step | undefined;

/** For a turn, what it did by itself, as the end of a sentence. */
function deedsByTurn(run: Run, turnOf: TurnOf, callerOf: TurnOf): (turn: Step | undefined) => string {
  const calls = groupBy(
    run.modelCalls.filter((call) => !isRemainder(run, call)),
    ({ step }) => turnOf(step),
  );
  const tools = groupBy(run.toolCalls, turnOf);
  const helpers = groupBy(run.turns, callerOf);
  const decisions = groupBy(run.decisions, ({ step }) => turnOf(step));
  const lookUps = groupBy(
    run.tree.steps.filter(({ kind, parent }) => kind === 'retrieval' && parent?.kind !== kind),
    turnOf,
  );
  return (turn) => {
    const callCount = calls.get(turn)?.reduce((sum, call) => sum + call.calls, 0);
    const made = [
      callCount && plural(callCount, 'model call'),
      lookUps.has(turn) && plural(lookUps.get(turn)?.length ?? 0, 'retrieval'),
    ];
    const [used, called, checks] = [tools.get(turn), turn && helpers.get(turn), decisions.get(turn)];
    const clauses = [
      made.some(Boolean) && `made ${made.filter(Boolean).join(' and ')}`,
      used && `used ${tally(used)}`,
      called && `handed work to ${tally(called)}`,
      checks && checked(checks),
    ];
    return clauses.filter(Boolean).join('; ');
  };
}

/** Calls that only the root's totals tell of, although its agents made them. */
function isRemainder({ turns }: Run, { step }: ModelCall): boolean {
  return step.usageScope === 'total' && step.kind === 'run' && turns.length > 0;
}

function checked(decisions: Decision[]): string {
  const others = [...groupBy(decisions, ({ verdict }) => verdict)].flatMap(([verdict, own]) =>
    verdict === 'allow' ? [] : `${own.length} ${VERDICT_WORDS[verdict]}`,
  );
  const checks = plural(decisions.length, 'check');
  return others.length > 0 ? `met ${checks} (${others.join(', ')})` : `passed ${checks}`;
}

/** "find twice and fetch" */
function tally(steps: Step[]): string {
  return listed([...groupBy(steps, labelOf)].map(([label, own]) => label + times(own.length)));
}
