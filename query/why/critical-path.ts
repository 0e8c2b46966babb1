import type { RunTree, Step } from '../../model/step.js';
import { largest } from './claims.js';

export interface CriticalPath {
  /** By `Step.index`: the time for which the run waited on that step itself, and on nothing below it. */
  ownMs: Float64Array;
  /** Time that no span covers, as between a run's pause and its resumption. */
  idleMs: number;
}

/**
 * Walks back from the end of the run, always into the child that ended last. Each moment goes to exactly one step, so
 * work done side by side counts once, and the parts add up to the run's duration.
 */
export function criticalPath({ steps, tops }: RunTree): CriticalPath {
  // A child may outlast its parent, or by a skewed clock start before it.
  const starts = Float64Array.from(steps, (step) => step.startMs);
  const ends = Float64Array.from(steps, (step) => step.endMs);
  const works = Uint8Array.from(steps, ({ kind }) => Number(kind !== 'other'));
  for (const { parent, index } of steps.toReversed()) {
    if (!parent) continue;
    works[parent.index] |= works[index];
    starts[parent.index] = Math.min(starts[parent.index], starts[index]);
    ends[parent.index] = Math.max(ends[parent.index], ends[index]);
  }

  /** Plumbing that stays open around the real work, as a server's span for a connection does, was not waited for. */
  const withoutBystanders = (children: Step[]): Step[] => {
    const working = children.filter(({ index }) => works[index]);
    if (working.length === 0) return [...children];
    const { index: main } = largest(working, ({ index }) => ends[index] - starts[index]);
    const middle = (starts[main] + ends[main]) / 2;
    return children.filter(({ index }) => works[index] || starts[index] > middle || ends[index] < middle);
  };

  const open: [step: Step, untilMs: number][] = [];
  /** Gives the time to the children, and returns what is left. */
  const shareOut = (children: Step[], fromMs: number, untilMs: number): number => {
    let leftMs = 0;
    for (const child of withoutBystanders(children).sort((a, b) => ends[b.index] - ends[a.index])) {
      const endMs = Math.min(ends[child.index], untilMs);
      if (starts[child.index] >= endMs) continue;
      open.push([child, endMs]);
      leftMs += untilMs - endMs;
      untilMs = starts[child.index];
    }
    return leftMs + untilMs - fromMs;
  };

  const ownMs = new Float64Array(steps.length);
  const idleMs = shareOut(
    tops,
    starts.reduce((a, b) => Math.min(a, b)),
    ends.reduce((a, b) => Math.max(a, b)),
  );
  for (const [step, untilMs] of open) ownMs[step.index] = shareOut(step.children, starts[step.index], untilMs);
  return { ownMs, idleMs };
}
