import type { RunTree, Step } from '../../model/step.js';
import type { Outcome } from '../../model/vocabulary.js';

const LONGEST_REASON = 1000;
/** Exceptions by which runtimes stop a run on purpose. */
const CANCELLATION = /^(?:\w+\.)*(?:CancelledError|AbortError|KeyboardInterrupt|(?:Task|Operation)CanceledException)$/;
const PAUSE = /^(?:\w+\.)*GraphInterrupt$/;
const FINISH_OUTCOMES = new Map<string | undefined, Outcome>([
  ['interrupt', 'waiting'],
  ['cancelled', 'cancelled'],
]);

export interface Ending {
  outcome: Outcome;
  outcomeReason?: string;
}

/** Whether a step with no parent in its run is a real root, and not one whose parent is still to come. */
export function isRoot({ parentSpanId, remoteParent, runId, kind, signal, outcome }: Step): boolean {
  if (signal === 'log') return kind === 'run' || kind === 'agent' || (kind === 'other' && outcome !== undefined);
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

export function outcomeOf(tree: RunTree): Ending {
  const { outcome, outcomeReason } = endingOf(tree);
  return { outcome, outcomeReason: outcomeReason?.slice(0, LONGEST_REASON).toWellFormed() };
}

/** A run that was resumed has several roots, and the last to end says how it went. */
function endingOf({ tops, steps }: RunTree): Ending {
  const roots = tops.filter(isRoot);
  if (roots.length === 0) {
    return tops.every(({ parentSpanId }) => !parentSpanId) ? endingOfLogs(steps) : { outcome: 'running' };
  }
  const leading = roots.filter((root) => root.outcome !== undefined || leadOf(root));
  const last = (leading.length > 0 ? leading : roots).reduce((a, b) => (b.endMs >= a.endMs ? b : a));
  const lead = lastLeadOf(last) ?? last;
  const stated = last.outcome ?? lead.outcome;
  if (stated === undefined && last.signal === 'log') return endingOfLogs(steps);

  const failed = [lead, last].find(({ status }) => status === 'error');
  // A runtime may close a run with a span that says only why it ended.
  const closing = lead.children.findLast((step) => step.kind === 'other' && step.outcomeReason && !step.errorType);
  const outcomeReason =
    last.outcomeReason ?? lead.outcomeReason ?? closing?.outcomeReason ?? (failed?.statusMessage || failed?.errorType);
  if (failed && (stated ?? 'unknown') === 'unknown') return { outcome: outcomeOfFailure(failed), outcomeReason };
  if (stated !== undefined) return { outcome: stated, outcomeReason };

  const finish = FINISH_OUTCOMES.get(lead.finishReason);
  if (finish) return { outcome: finish, outcomeReason: outcomeReason ?? lead.finishReason };
  const parked = parkedAt(steps);
  return parked ? { outcome: 'waiting', outcomeReason: parked.outcomeReason } : { outcome: 'completed', outcomeReason };
}

/** An application may try an agent again, or run several in turn. */
function lastLeadOf(root: Step): Step | undefined {
  const first = leadOf(root);
  if (!first?.parent || first === root) return first;
  return first.parent.children.findLast(({ kind }) => kind === 'run' || kind === 'agent');
}

function outcomeOfFailure({ errorType = '' }: Step): Outcome {
  return CANCELLATION.test(errorType) ? 'cancelled' : PAUSE.test(errorType) ? 'waiting' : 'error';
}

/** A tool call that was put off, with no model call after it. */
function parkedAt(steps: Step[]): Step | undefined {
  const parked = steps.findLast(({ kind, outcome }) => outcome === 'waiting' && kind === 'tool');
  return parked && !steps.some(({ kind, startMs }) => kind === 'model' && startMs > parked.startMs)
    ? parked
    : undefined;
}

/** Log records never say that a turn is over. One that ends with a reply is; one that ends elsewhere may still go on. */
function endingOfLogs(steps: Step[]): Ending {
  let last: Step | undefined;
  for (const step of steps) {
    const isWork = step.kind === 'model' || step.kind === 'tool' || step.kind === 'approval';
    if (isWork && (!last || step.endMs >= last.endMs)) last = step;
  }
  if (last?.kind !== 'model') return { outcome: last?.outcome ?? 'unknown' };
  if (last.status !== 'error') return { outcome: 'completed' };
  return { outcome: 'error', outcomeReason: last.outcomeReason ?? last.errorType };
}
