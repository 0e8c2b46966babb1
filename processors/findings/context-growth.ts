import { formatCount } from '../../model/format.js';
import type { Finding, Run } from '../../model/run.js';
import { conversations } from './conversations.js';

const LEAST_CALLS = 6;
const LEAST_TOKENS = 30_000;
const LEAST_FACTOR = 3;
/** One large document, read once, is a step up and not steady growth. */
const LARGEST_STEP = 0.75;

export function contextGrowth(run: Run): Finding[] {
  if (
    run.modelCalls.length < LEAST_CALLS ||
    !run.modelCalls.some(({ usage }) => (usage.inputTokens ?? 0) >= LEAST_TOKENS)
  )
    return [];
  return conversations(run).flatMap(({ calls, sizes }): Finding | [] => {
    const [first, last] = [sizes[0], sizes[sizes.length - 1]];
    if (calls.length < LEAST_CALLS || last < LEAST_TOKENS || last < first * LEAST_FACTOR) return [];
    if (sizes.some((size, index) => size - sizes[index - 1] > (last - first) * LARGEST_STEP)) return [];
    const { step } = calls[calls.length - 1];
    const growth = `from ${formatCount(first)} to ${formatCount(last)} tokens over ${calls.length} calls`;
    const message = `The context${step.agent ? ` of ${step.agent}` : ''} grew ${growth}, and was never trimmed.`;
    return { type: 'context_growth', step, message };
  });
}
