import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { nearest } from '../../model/step-tree.js';
import { isRoot } from '../runs/outcome.js';

/** An approval or a recovery that has lost its place: its parent is missing, or it makes a run all by itself. */
export function cutOffStep(run: Run): Finding[] {
  const { tree, outcome } = run;
  const working = run.modelCalls.length + run.toolCalls.length + run.turns.length > 0;
  // While a run is going, parents are still to come.
  if (outcome === 'running' || (working && tree.tops.length === 1)) return [];
  const suspects = [
    ...run.decisions.filter(({ kind }) => kind === 'approval').map(({ step }) => ({ step, what: 'An approval' })),
    ...run.incidents
      .filter(({ type }) => type.startsWith('recovery'))
      .map(({ step }) => ({ step, what: 'A recovery' })),
  ];
  if (suspects.length === 0) return [];

  const alone = !working && tree.steps.every(({ runId, kind }) => runId === undefined && kind !== 'run');
  const orphans = nearest(tree.steps, (step: Step) => !step.parent && !isRoot(step));
  const first = suspects.find(({ step }) => alone || orphans[step.index]);
  if (!first) return [];
  const why = alone ? 'it came in a trace of its own, with no run id' : 'the span above it never arrived';
  return [{ type: 'broken_correlation', step: first.step, message: `${first.what} is cut off from its run: ${why}.` }];
}
