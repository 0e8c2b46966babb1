import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { actorOf } from '../../model/step-names.js';
import { turnsOf } from '../../model/step-tree.js';

const LEAST_REPEATS = 3;

interface Repeats {
  first: Step;
  last: Step;
  count: number;
  /** How many different calls its turn had made when it was last seen. */
  progress: number;
}

/** The same tool and arguments, again and again, with no new call between. Editing and testing in turn is no loop. */
export function loop({ toolCalls, tree }: Run): Finding[] {
  if (toolCalls.length < LEAST_REPEATS || !mayRepeat(toolCalls)) return [];
  const turns = turnsOf(tree.steps);
  const callsByTurn = new Map<Step | undefined, Map<string, Repeats>>();
  const loops = new Set<Repeats>();
  for (const step of toolCalls) {
    if ((step.attempt ?? 1) > 1) continue;
    const calls = callsByTurn.get(turns[step.index]) ?? new Map<string, Repeats>();
    callsByTurn.set(turns[step.index], calls);
    // A call whose arguments were not sent is like no other.
    const key = step.inputHash === undefined ? step.spanId : `${step.inputHash} ${step.tool}`;
    const seen = calls.get(key);
    if (seen?.progress !== calls.size) {
      calls.set(key, { first: step, last: step, count: 1, progress: calls.size + (seen ? 0 : 1) });
    } else if (step.toolCallId === undefined || step.toolCallId !== seen.last.toolCallId || !isRetried(seen.last)) {
      seen.last = step;
      if (++seen.count >= LEAST_REPEATS) loops.add(seen);
    }
  }
  return [...loops].map(({ first, count }) => ({
    type: 'loop',
    step: first,
    message: `${actorOf(first)} called ${first.tool} ${count} times with the same arguments, and tried nothing new between.`,
  }));
}

function mayRepeat(calls: Step[]): boolean {
  const hashes = new Set<number>();
  let repeats = 0;
  for (const { inputHash } of calls) {
    if (inputHash !== undefined && hashes.size === hashes.add(inputHash).size) repeats++;
  }
  return repeats >= LEAST_REPEATS - 1;
}

function isRetried({ status, incidents }: Step): boolean {
  return status === 'error' || incidents !== undefined;
}
