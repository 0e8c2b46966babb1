import type { Incident } from '../../model/facts.js';
import type { At, ModelCall } from '../../model/run.js';
import { byStart, type Step } from '../../model/step.js';
import type { Outcome } from '../../model/vocabulary.js';

/** Clocks are read in whole milliseconds by many runtimes. */
const SLACK_MS = 1;
/** What a provider adds to the name of the model that was asked for. */
const SNAPSHOT = /-(?:\d{4}-\d\d-\d\d|\d{8}|\d{3,4}|latest)$/;

interface Work {
  steps: Step[];
  calls: ModelCall[];
  toolCalls: Step[];
  turns: Step[];
}

/** What the runtime reported, and the retries, fallbacks and recoveries that show in what followed a failure. */
export function collectIncidents({ steps, calls, toolCalls, turns }: Work, outcome: Outcome): At<Incident>[] {
  const incidents: At<Incident>[] = [];
  let failures = false;
  for (const step of steps) {
    failures ||= step.status === 'error';
    if (step.incidents) for (const incident of step.incidents) incidents.push({ ...incident, step });
    else if ((step.attempt ?? 1) > 1) incidents.push({ type: 'retry', step });
  }
  if (!failures) return incidents;

  const modelCalls = calls.map(({ step }) => step).filter(({ kind }) => kind === 'model');
  addFollowUps(incidents, modelCalls, (step) => step.agent);
  // A call whose tool is not known cannot be told from another.
  addFollowUps(
    incidents,
    toolCalls.filter(({ signal }) => signal !== 'derived'),
    (step) => `${step.agent}\0${step.tool}`,
  );
  if (outcome === 'completed') {
    for (const step of turns) {
      if (step.status === 'error' && step.parent && !step.incidents)
        incidents.push({ type: 'recovery', rule: 'agent_failed', step });
    }
  }
  return incidents;
}

/** Looks at each call that is the first of its series to start after one that failed. */
function addFollowUps(incidents: At<Incident>[], calls: Step[], seriesOf: (step: Step) => string | undefined): void {
  const failures = new Map<string | undefined, Step>();
  for (const step of calls.toSorted(byStart)) {
    const series = seriesOf(step);
    const failed = failures.get(series);
    if (failed && step.startMs >= failed.endMs - SLACK_MS) {
      failures.delete(series);
      const rule = failed.errorType;
      const same = step.kind === 'tool' || baseModel(step) === baseModel(failed);
      // A runtime may report a fallback on the turn, and not on the call.
      const reported = same ? (step.attempt ?? 1) > 1 : step.parent?.incidents?.some(({ type }) => type === 'fallback');
      const told = step.incidents !== undefined || reported;
      if (!told) incidents.push({ type: same ? 'retry' : 'fallback', rule, step });
      if (!step.incidents && step.status !== 'error') incidents.push({ type: 'recovery', rule, step });
    }
    if (step.status === 'error') failures.set(series, step);
  }
}

function baseModel({ model = '' }: Step): string {
  return model.slice(model.lastIndexOf('/') + 1).replace(SNAPSHOT, '');
}
