import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { times } from '../../model/step-names.js';
import { hasFailed, wasDenied } from '../../model/step-tree.js';
import type { Outcome } from '../../model/vocabulary.js';
import { alike, likeness } from './rule.js';

const WITHOUT_RECOVERY: Partial<Record<Outcome, string>> = {
  completed: 'It never succeeded after that, and the run finished without it.',
  error: 'The agent did not recover, and the run failed.',
  running: 'It has not succeeded since.',
};

/** A denied call is a decision, not an error. */
export function toolError({ toolCalls, outcome }: Run): Finding[] {
  const failed = toolCalls.filter((step) => hasFailed(step) && !wasDenied(step));
  if (failed.length === 0) return [];
  const lastSuccess = new Map<string, Step>();
  for (const step of toolCalls) if (!hasFailed(step) && !wasDenied(step)) lastSuccess.set(likeness(step), step);

  return alike(failed).map((calls) => {
    const [step] = calls;
    const recovered = (lastSuccess.get(likeness(step))?.startMs ?? 0) > calls[calls.length - 1].startMs;
    const sequel = recovered
      ? 'The agent recovered: a later call succeeded.'
      : (WITHOUT_RECOVERY[outcome] ?? 'It never succeeded after that.');
    const caller = step.agent ? ` for ${step.agent}` : '';
    const cause = step.errorType ? ` (${step.errorType})` : '';
    return {
      type: 'tool_error',
      step,
      message: `${step.tool} failed${times(calls.length)}${caller}${cause}. ${sequel}`,
    };
  });
}
