import type { StepRow } from '../../model/api/run-detail.js';
import { inTimeOrder } from '../run/run-view.js';

/** A line of the waterfall: a step, or the head of an agent's lane. */
export interface Row {
  /** What it is folded by. It stays the same as the run grows. */
  id: string;
  /** A place in the run's steps. For a lane, that of its first step. */
  step: number;
  depth: number;
  /** Unset where nothing is under it. */
  open?: boolean;
  lane?: { agent: string; steps: number[] };
}

export const laneId = (agent = ''): string => `lane ${agent}`;

export type StepTest = (row: StepRow, step: number) => boolean;

const LEAST_NOISE = 20;

export function matcher(text: string): StepTest {
  const wanted = text.toLowerCase();
  return ({ name, tool, model, agent, kind, error, spanId, verdict }) =>
    [name, tool, model, agent, kind, spanId, verdict, error === undefined ? '' : `error ${error}`].some((field) =>
      field?.toLowerCase().includes(wanted),
    );
}

/**
 * The steps that only a framework cares about, such as HTTP calls and queues, with no agent's work or error at or
 * below them. None, unless they are so many that they bury the rest.
 */
export function noiseIn(steps: StepRow[]): Set<number> {
  const noise = new Set(steps.keys());
  for (let step = steps.length - 1; step >= 0; step--) {
    const { kind, error, usage, verdict, parent } = steps[step];
    if (kind !== 'other' || error !== undefined || usage || verdict || parent === undefined) noise.delete(step);
    if (!noise.has(step) && parent !== undefined) noise.delete(parent);
  }
  return noise.size >= LEAST_NOISE && noise.size > steps.length / 2 ? noise : new Set();
}

/** The steps that pass, under their ancestors, without what is folded away. */
export function treeRows(steps: StepRow[], folded: Set<string>, passes: StepTest): Row[] {
  const kept = steps.map(passes);
  const hasKeptChild = steps.map(() => false);
  for (let step = steps.length - 1; step >= 0; step--) {
    const { parent } = steps[step];
    if (kept[step] && parent !== undefined) kept[parent] = hasKeptChild[parent] = true;
  }
  const rows: Row[] = [];
  let hiddenBelow = Infinity;
  steps.forEach(({ spanId, depth }, step) => {
    if (!kept[step] || depth > hiddenBelow) return;
    const open = hasKeptChild[step] ? !folded.has(spanId) : undefined;
    hiddenBelow = open === false ? depth : Infinity;
    rows.push({ id: spanId, step, depth, open });
  });
  return rows;
}

/** A lane for each agent, in the order that they began, with its steps in the order of time. */
export function laneRows(steps: StepRow[], folded: Set<string>, passes: StepTest): Row[] {
  const lanes = Map.groupBy(inTimeOrder(steps, passes), (step) => steps[step].agent ?? '');
  return [...lanes].flatMap(([agent, own]): Row[] => {
    const open = !folded.has(laneId(agent));
    const head = { id: laneId(agent), step: own[0], depth: 0, open, lane: { agent, steps: own } };
    return open ? [head, ...own.map((step) => ({ id: steps[step].spanId, step, depth: 1 }))] : [head];
  });
}

/** Every id that, folded, would hide a step. */
export function foldsOver(steps: StepRow[], step: number): string[] {
  const ids = [laneId(steps[step].agent)];
  for (let { parent } = steps[step]; parent !== undefined; { parent } = steps[parent]) ids.push(steps[parent].spanId);
  return ids;
}
