// Coding agents tell a session as log records, and sometimes again as spans. Each turn of it is a run.
import type { RunKey } from '../../model/run.js';
import { byStart, compareText, type Step } from '../../model/step.js';
import { hourOf } from '../../model/time.js';

type Runs = Map<string, Step[]>;

/** Moves steps into the runs that their join ids point to, and notes the keys that those runs could be stored under. */
export function regroupTurns(runs: Runs, possibleKeys: RunKey[]): void {
  const noted = new Set<string>();
  const move = (from: string, runIdOf: (step: Step) => string | undefined): void => {
    const steps = runs.get(from) ?? [];
    const places = new Map(steps.map((step) => [step, runIdOf(step) ?? from]));
    runs.set(from, []);
    for (const [step, runId] of places) {
      if (step.parent && places.get(step.parent) !== runId) step.parent = undefined;
      if (!runs.get(runId)?.push(step)) runs.set(runId, [step]);
      const startMs = hourOf(step.startMs);
      if (noted.size < noted.add(`${startMs} ${runId}`).size) possibleKeys.push({ runId, startMs });
    }
  };

  const unnamed = [...runs].filter(([runId, [first]]) => runId === first.traceId);
  const runOfJoin = new Map<string, string>();
  const prompts = new Map<string, Step[]>();
  for (const steps of runs.values()) {
    for (const step of steps) {
      const { joinId, runId } = step;
      if (joinId === undefined || runId === undefined) continue;
      if (step.kind === 'agent' && !prompts.get(joinId)?.push(step)) prompts.set(joinId, [step]);
      if (compareText(runId, runOfJoin.get(joinId) ?? runId) <= 0) runOfJoin.set(joinId, runId);
    }
  }
  for (const [traceId, steps] of unnamed) move(traceId, joinedRuns(steps, runOfJoin));
  for (const [session, openers] of prompts) {
    openers.sort(byStart);
    move(session, (step) => lastBefore(openers, step.endMs)?.runId);
  }
}

/** A tree of spans with no run id goes where the log record of its first call is. */
function joinedRuns(steps: Step[], runOfJoin: Map<string, string>): (step: Step) => string | undefined {
  const tops = new Map<Step, Step>();
  const runOfTop = new Map<Step, string>();
  for (const step of steps) {
    const path: Step[] = [];
    let above = step;
    for (; above.parent && !tops.has(above); above = above.parent) path.push(above);
    const top = tops.get(above) ?? above;
    for (const member of [...path, above]) tops.set(member, top);
    const runId = runOfJoin.get(step.joinId ?? '');
    if (runId !== undefined && !runOfTop.has(top)) runOfTop.set(top, runId);
  }
  // Until the turn's own span arrives, its tool calls stand beside its model calls.
  const runOfParent = new Map([...runOfTop].map(([top, runId]) => [top.parentSpanId, runId]));
  return (step) => {
    const top = tops.get(step) as Step;
    return runOfTop.get(top) ?? (top.parentSpanId ? runOfParent.get(top.parentSpanId) : undefined);
  };
}

function lastBefore(sorted: Step[], timeMs: number): Step | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle].startMs <= timeMs) low = middle + 1;
    else high = middle;
  }
  return sorted[low - 1];
}

/** Puts a turn's log records below its prompt, which then lasts until the last of them. */
export function gatherUnderPrompt(steps: Step[]): Step[] {
  const isPrompt = ({ signal, kind }: Step): boolean => signal === 'log' && kind === 'agent';
  const turn = steps.find((step) => isPrompt(step) || step.merged?.some(isPrompt));
  if (!turn) return steps;
  for (const step of steps) {
    if (step === turn || step.signal !== 'log' || step.parent) continue;
    step.parent = turn;
    if (turn.signal === 'log') turn.durationMs = Math.max(turn.durationMs, step.endMs - turn.startMs);
  }
  return steps;
}
