import type { RunTree, Step } from '../../model/step.js';
import type { Outcome } from '../../model/vocabulary.js';

const LONGEST_REASON = 1000;

/** Whether a step with no parent in its run is a real root, and not one whose parent is still to come. */
export function isRoot({ parentSpanId, remoteParent, runId, kind }: Step): boolean {
  return !parentSpanId || remoteParent === true || kind === 'run' || (runId !== undefined && kind === 'agent');
}

/** The outermost workflow or agent at or below a step. A web server's span often stands above it. */
export function leadOf(top: Step): Step | undefined {
  const queue = [top];
  for (const step of queue) {
    if (step.kind === 'run' || step.kind === 'agent') return step;
    if (step.kind === 'other') for (const child of step.children) queue.push(child);
  }
  return undefined;
}

/** A run that was resumed has several roots, and the last to end says how it went. */
export function outcomeOf({ tops }: RunTree): { outcome: Outcome; outcomeReason?: string } {
  const roots = tops.filter(isRoot);
  if (roots.length === 0) return { outcome: 'running' };
  const leading = roots.filter((root) => root.outcome !== undefined || leadOf(root));
  const last = (leading.length > 0 ? leading : roots).reduce((a, b) => (b.endMs >= a.endMs ? b : a));
  const witnesses = [last, leadOf(last) ?? last];
  const stated = witnesses.find((step) => step.outcome !== undefined);
  const failed = witnesses.findLast((step) => step.status === 'error');
  const outcome = failed && (stated?.outcome ?? 'unknown') === 'unknown' ? 'error' : (stated?.outcome ?? 'completed');
  const reason =
    witnesses.find((step) => step.outcomeReason)?.outcomeReason ?? (failed?.statusMessage || failed?.errorType);
  return { outcome, outcomeReason: reason?.slice(0, LONGEST_REASON) };
}
