import { byStart, type Step } from '../../model/step.js';

/** A trace's distinct steps in order of start, each pointing at its parent, with any cycle cut. */
export function linkTrace(received: Step[]): Step[] {
  const byId = new Map<string, Step>();
  for (const step of received) byId.set(step.spanId, step);
  const steps = byId.size === received.length ? received : bestCopies(received, byId);
  let parent: Step | undefined;
  for (const step of steps) {
    if (step.elapsedMs !== undefined && step.signal === 'log') {
      step.durationMs = Math.min(step.elapsedMs, step.startMs);
      step.startMs -= step.durationMs;
    }
    // Log records have no status, and some runtimes mark a tool's span as fine whatever the tool returned.
    if (step.errorType !== undefined && (step.status === 'unset' || step.kind === 'tool')) step.status = 'error';
    if (step.parentSpanId !== parent?.spanId) parent = byId.get(step.parentSpanId);
    step.parent = parent;
  }
  steps.sort(byStart);
  cutCycles(steps);
  return steps;
}

function bestCopies(received: Step[], byId: Map<string, Step>): Step[] {
  for (const step of received) {
    const other = byId.get(step.spanId) as Step;
    if ((step.revision - other.revision || other.startMs - step.startMs) > 0) byId.set(step.spanId, step);
  }
  return [...byId.values()];
}

/** Each walk upwards leaves its number on the steps that it passes. Meeting its own number means a cycle. */
function cutCycles(steps: Step[]): void {
  let walk = 0;
  for (const first of steps) {
    let step: Step | undefined = first;
    for (walk++; step && step.index === 0; step = step.parent) step.index = walk;
    if (step?.index !== walk) continue;
    let earliest = step;
    for (let member = step.parent as Step; member !== step; member = member.parent as Step) {
      if (byStart(member, earliest) < 0) earliest = member;
    }
    earliest.parent = undefined;
    earliest.parentSpanId = '';
  }
}

/**
 * Sorts a linked trace's steps into runs. A step belongs to its outermost ancestor (or itself) with a run id, else to
 * the trace's only run, else to a run named by the trace id.
 */
export function splitByRun(steps: Step[], runIds: Set<string>): Map<string, Step[]> {
  const { traceId } = steps[0];
  if (runIds.size <= 1) return new Map([[[...runIds][0] ?? traceId, steps]]);

  const owners = new Map<Step, string | undefined>();
  for (const step of steps) {
    const path: Step[] = [];
    let above: Step | undefined = step;
    for (; above && !owners.has(above); above = above.parent) path.push(above);
    let owner = above && owners.get(above);
    for (const member of path.reverse()) owners.set(member, (owner ??= member.runId));
  }
  const named = new Set([...owners.values()].filter((owner) => owner !== undefined));
  const fallback = named.size === 1 ? [...named][0] : traceId;

  const runs = new Map<string, Step[]>();
  for (const step of steps) {
    const runId = owners.get(step) ?? fallback;
    if (step.parent && (owners.get(step.parent) ?? fallback) !== runId) step.parent = undefined;
    if (!runs.get(runId)?.push(step)) runs.set(runId, [step]);
  }
  return runs;
}

const MOST_SPANS_BETWEEN = 4;

/** The nearest step above that has a kind, looking past a few spans of transport or bookkeeping. */
export function workAbove({ parent }: Step): Step | undefined {
  let outer = parent;
  for (let between = 0; outer?.kind === 'other' && between < MOST_SPANS_BETWEEN; between++) outer = outer.parent;
  return outer;
}
