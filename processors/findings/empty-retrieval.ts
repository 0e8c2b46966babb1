import { plural } from '../../model/format.js';
import type { Finding, Run } from '../../model/run.js';
import { labelOf, times } from '../../model/step-names.js';
import { hasFailed } from '../../model/step-tree.js';
import { alike } from './rule.js';

export function emptyRetrieval({ tree }: Run): Finding[] {
  const empty = tree.steps.filter(
    (step) => step.retrieval && (step.retrieval.admitted ?? step.retrieval.candidates) === 0 && !hasFailed(step),
  );
  return alike(empty).map(([step, ...more]) => {
    const { candidates, topScore, threshold } = step.retrieval ?? {};
    const limit = threshold === undefined ? '' : `, against a threshold of ${threshold.toFixed(2)}`;
    const best = topScore === undefined ? '' : ` The best scored ${topScore.toFixed(2)}${limit}.`;
    const result = candidates ? `admitted none of ${plural(candidates, 'candidate')}` : 'found nothing';
    return { type: 'empty_retrieval', step, message: `${labelOf(step)} ${result}${times(more.length + 1)}.${best}` };
  });
}
