import { formatCount } from '../../model/format.js';
import type { Finding, ModelCall, Run } from '../../model/run.js';
import { actorOf } from '../../model/step-names.js';
import { conversations } from './conversations.js';

const LEAST_CALLS = 4;
/** Providers cache nothing shorter. */
const LEAST_PREFIX = 1024;
const LEAST_REPEATED = 10_000;

/** Each call of a conversation sends the one before again, which a cache would serve for a fraction of the price. */
export function uncachedPrefix(run: Run): Finding[] {
  if ((run.usage.inputTokens ?? 0) < LEAST_REPEATED || run.modelCalls.filter(missedCache).length < LEAST_CALLS)
    return [];
  return conversations(run).flatMap(({ calls, sizes }): Finding | [] => {
    if (calls.length < LEAST_CALLS || !calls.every(missedCache)) return [];
    const repeated = sizes.slice(0, -1).reduce((sum, size) => sum + (size >= LEAST_PREFIX ? size : 0), 0);
    if (repeated < LEAST_REPEATED) return [];
    const { step, model = 'its model', usage } = calls[1];
    const cached = usage.cacheReadTokens === 0 ? 'none was read from a cache' : 'none was reported as cached';
    const resent = `about ${formatCount(repeated)} tokens to ${model} again over ${calls.length} calls`;
    return { type: 'uncached_prefix', step, message: `${actorOf(step)} sent ${resent}, and ${cached}.` };
  });
}

/** Many senders leave out a count of 0. Silence counts only where the prompt is known to repeat and costs money. */
function missedCache({ usage, step }: ModelCall): boolean {
  if (usage.cacheReadTokens !== undefined) return usage.cacheReadTokens === 0;
  return step.systemHash !== undefined && Boolean(usage.costUsd);
}
