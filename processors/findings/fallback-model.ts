import { groupBy } from '../../model/group-by.js';
import type { Finding, Run } from '../../model/run.js';
import { actorOf, times } from '../../model/step-names.js';
import { afterFailure } from './after-failure.js';

/** Seen in the calls themselves where possible, since they name both models. */
export function fallbackModel(run: Run): Finding[] {
  const switches = afterFailure(run).filter(({ sameModel }) => !sameModel);
  if (switches.length === 0 && run.incidents.length === 0) return [];
  const agents = new Set(switches.map(({ next }) => next.agent));
  const stated = run.incidents.filter(({ type, step }) => type === 'fallback' && !agents.has(step.agent));
  const fallbacks = [
    ...switches.map(({ failed, next }) => ({
      step: next,
      how: `from ${failed.model}, which failed, to ${next.model}`,
    })),
    ...stated.map(({ step, rule }) => ({
      step,
      how: `to ${(step.kind === 'model' && step.model) || 'another model'}${rule ? ` (${rule})` : ''}`,
    })),
  ];
  return [...groupBy(fallbacks, ({ step, how }) => `${step.agent}\0${how}`).values()].map((own) => ({
    type: 'fallback_model',
    step: own[0].step,
    message: `${actorOf(own[0].step)} fell back${times(own.length)} ${own[0].how}.`,
  }));
}
