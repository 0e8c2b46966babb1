import { showsAgentActivity } from '../../model/facts.js';
import type { Assembly, RunKey } from '../../model/run.js';
import { byStart, compareText, Step, type RunTree } from '../../model/step.js';
import { hourOf } from '../../model/time.js';
import { subjectOf } from './identity.js';
import { mergeRepeats } from './merge.js';
import { linkTrace, splitByRun } from './trace.js';
import { gatherUnderPrompt, regroupTurns } from './turns.js';

/** Makes the runs of a group of traces. The result does not depend on the order or repetition of the steps. */
export function assemble(traces: Step[][]): Assembly {
  const assembly: Assembly = { runs: [], recordCount: 0, possibleKeys: [] };
  const runs = new Map<string, Step[]>();
  let joined = false;
  for (const received of traces) {
    if (received.length === 0) continue;
    const steps = linkTrace(received);
    assembly.recordCount += steps.length;
    const runIds = new Set<string>();
    for (const { runId, joinId } of steps) {
      if (runId !== undefined) runIds.add(runId);
      joined ||= joinId !== undefined;
    }
    addPossibleKeys(assembly.possibleKeys, received, runIds);
    for (const [runId, own] of splitByRun(steps, runIds)) {
      const earlier = runs.get(runId);
      if (earlier) for (const step of own) earlier.push(step);
      else runs.set(runId, own);
    }
  }
  if (joined) regroupTurns(runs, assembly.possibleKeys);

  for (const [runId, steps] of runs) {
    if (!steps.some(showsAgentActivity)) continue;
    const oneTrace = !joined && steps.every(({ traceId }) => traceId === steps[0].traceId);
    const traceIds = oneTrace ? [steps[0].traceId] : [...new Set(steps.sort(byStart).map(({ traceId }) => traceId))];
    assembly.runs.push({ runId, traceIds, ...plant(withDerivedSteps(gatherUnderPrompt(mergeRepeats(steps)))) });
  }
  assembly.runs.sort((a, b) => compareText(a.runId, b.runId));
  return assembly;
}

/** With fewer records, any step could have been the first of a run, named by the trace or by any id in it. */
function addPossibleKeys(keys: RunKey[], steps: Step[], runIds: Set<string>): void {
  const hours = new Set<number>();
  for (const step of steps) hours.add(hourOf(step.startMs));
  for (const startMs of hours) {
    keys.push({ runId: steps[0].traceId, startMs });
    for (const runId of runIds) keys.push({ runId, startMs });
  }
}

function withDerivedSteps(steps: Step[]): Step[] {
  if (!steps.some((step) => step.derivedSteps)) return steps;
  const derived = steps.flatMap((parent) =>
    (parent.derivedSteps ?? []).map(({ status = 'unset', ...stated }, index) => {
      const { traceId, service, environment, source } = parent;
      const place = { parent, parentSpanId: parent.spanId, traceId, service, environment, source };
      // Its events may have been timed by another clock, and a child never starts the run.
      const startMs = Math.max(stated.startMs, parent.startMs);
      const spanId = parent.spanId.slice(0, 10) + index.toString(16).padStart(6, '0');
      const tool = stated.kind === 'tool' ? stated.name : undefined;
      return Object.assign(new Step(), stated, place, { signal: 'derived', spanId, startMs, status, tool });
    }),
  );
  return [...steps, ...derived].sort(byStart);
}

/** Takes steps in order of start, and lists them depth first. It does not recurse: a chain can be very long. */
function plant(sorted: Step[]): Pick<RunTree, 'steps' | 'tops'> {
  const tops: Step[] = [];
  for (const step of sorted) (step.parent?.children ?? tops).push(step);
  const steps: Step[] = [];
  const stack = tops.toReversed();
  for (let step; (step = stack.pop());) {
    step.index = steps.push(step) - 1;
    step.depth = step.parent ? step.parent.depth + 1 : 0;
    step.agent ??= step.kind === 'agent' ? subjectOf(step) : step.parent?.agent;
    for (let child = step.children.length - 1; child >= 0; child--) stack.push(step.children[child]);
  }
  return { steps, tops };
}
