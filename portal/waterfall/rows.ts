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

export function matcher(text: string): (row: StepRow) => boolean {
  const wanted = text.toLowerCase();
  return ({ name, tool, model, agent, kind, error, spanId, verdict }) =>
    [name, tool, model, agent, kind, spanId, verdict, error === undefined ? '' : `error ${error}`].some((field) =>
      field?.toLowerCase().includes(wanted),
    );
}

/** The steps that match, under their ancestors, without what is folded away. */
export function treeRows(steps: StepRow[], folded: Set<string>, find: string): Row[] {
  const kept = steps.map(find ? matcher(find) : () => true);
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
export function laneRows(steps: StepRow[], folded: Set<string>, find: string): Row[] {
  const lanes = Map.groupBy(inTimeOrder(steps, find ? matcher(find) : () => true), (step) => steps[step].agent ?? '');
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
