import type { Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { hasFailed, turnsOf } from '../../model/step-tree.js';

/** A provider's prefix and a snapshot's date. A failed call names the model as asked for, and a reply names it in full. */
const DECORATION = /^.*\/|[-@](?:\d{4}-?\d\d-?\d\d|\d{3,4}|latest)$/g;

export interface Sequel {
  failed: Step;
  next: Step;
  sameModel: boolean;
}

/** Each failed model call that its turn followed with another. Most runtimes mark neither retries nor fallbacks. */
export function afterFailure({ modelCalls, tree }: Run): Sequel[] {
  if (!modelCalls.some(({ step }) => hasFailed(step))) return [];
  const turns = turnsOf(tree.steps);
  const previous = new Map<Step | undefined, Step>();
  const sequels: Sequel[] = [];
  for (const { step: next } of modelCalls) {
    if (next.kind !== 'model') continue;
    const failed = previous.get(turns[next.index]);
    previous.set(turns[next.index], next);
    // Calls that overlap were made side by side.
    if (!failed || !hasFailed(failed) || next.startMs < failed.startMs + failed.durationMs / 2) continue;
    const [a, b] = [failed, next].map(({ model }) => model?.replace(DECORATION, ''));
    sequels.push({ failed, next, sameModel: a === b || a === undefined || b === undefined });
  }
  return sequels;
}
