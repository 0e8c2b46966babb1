import { groupBy } from '../../model/group-by.js';
import type { Finding, Run } from '../../model/run.js';
import { labelOf } from '../../model/step-names.js';
import { afterFailure } from './after-failure.js';

const LEAST_RETRIES = 3;
/** A long run may retry now and then without being in a storm. */
const WINDOW_MS = 5 * 60_000;

export function retryStorm(run: Run): Finding[] {
  const sequels = afterFailure(run);
  if (run.incidents.length + sequels.length < LEAST_RETRIES) return [];
  const stated = run.incidents.filter(({ type }) => type === 'retry');
  const marked = new Set(stated.map(({ step }) => step));
  const unmarked = sequels.filter(
    ({ failed, next, sameModel }) => sameModel && !marked.has(next) && !marked.has(failed),
  );
  const retries = [
    ...stated.map(({ step, timeMs }) => ({ step, timeMs: timeMs ?? step.startMs })),
    ...unmarked.map(({ failed, next }) => ({ step: failed, timeMs: next.startMs })),
  ].sort((a, b) => a.timeMs - b.timeMs);

  return [...groupBy(retries, ({ step }) => labelOf(step))].flatMap(([target, own]): Finding | [] => {
    const first = own.find(({ timeMs }, index) => own[index + LEAST_RETRIES - 1]?.timeMs - timeMs <= WINDOW_MS);
    return first
      ? { type: 'retry_storm', step: first.step, message: `${target} was retried ${own.length} times.` }
      : [];
  });
}
