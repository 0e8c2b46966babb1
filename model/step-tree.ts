// Facts about a run's tree that several analyses need. Each is one pass, indexed by `Step.index`.
import type { Step } from './step.js';

/** The nearest step at or above each step that passes a test. */
export function nearest(steps: Step[], test: (step: Step) => boolean): (Step | undefined)[] {
  const found: (Step | undefined)[] = [];
  for (const step of steps) found.push(test(step) ? step : step.parent && found[step.parent.index]);
  return found;
}

/** The invocation of an agent that each step belongs to. */
export function turnsOf(steps: Step[]): (Step | undefined)[] {
  return nearest(steps, ({ kind }) => kind === 'agent');
}

export function hasFailed({ status }: Step): boolean {
  return status === 'error';
}

/** Whether a check on the step, or directly inside it, said no. */
export function wasDenied(step: Step): boolean {
  const denies = ({ decisions }: Step): boolean => decisions?.some(({ verdict }) => verdict === 'deny') ?? false;
  return denies(step) || step.children.some(denies);
}
