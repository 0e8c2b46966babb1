import { plural } from '../../model/format.js';
import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { times } from '../../model/step-names.js';
import { alike } from './rule.js';

/** A reply that the length cap or a provider's filter ended. */
export function cutAnswer({ modelCalls }: Run): Finding[] {
  const cut: Step[] = [];
  const filtered: Step[] = [];
  for (const { step } of modelCalls) {
    if (step.finishReason === 'length') cut.push(step);
    else if (step.finishReason === 'content_filter') filtered.push(step);
  }
  if (cut.length + filtered.length === 0) return [];
  const reply = ({ agent }: Step): string => (agent ? `A reply of ${agent}` : 'A reply');
  return [
    ...alike(cut).map(([step, ...more]): Finding => {
      const size = step.outputTokens ? `, at ${plural(step.outputTokens, 'token')}` : '';
      const message = `${reply(step)} was cut off${times(more.length + 1)} by the length cap${size}.`;
      return { type: 'answer_cut_off', step, message };
    }),
    ...alike(filtered).map(([step, ...more]): Finding => {
      const message = `${reply(step)} was stopped${times(more.length + 1)} by the provider's content filter.`;
      return { type: 'answer_filtered', step, message };
    }),
  ];
}
