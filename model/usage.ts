import type { Usage } from './run.js';

export const USAGE_FIELDS = [
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'reasoningTokens',
  'costUsd',
] as const satisfies (keyof Usage)[];

function plus(sum: number | undefined, more: number | undefined): number | undefined {
  return more === undefined ? sum : (sum ?? 0) + more;
}

/** A figure is unknown only when no part has it. */
export function sumUsage(parts: Iterable<{ usage: Usage }>): Usage {
  let inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens, costUsd;
  for (const { usage } of parts) {
    inputTokens = plus(inputTokens, usage.inputTokens);
    outputTokens = plus(outputTokens, usage.outputTokens);
    cacheReadTokens = plus(cacheReadTokens, usage.cacheReadTokens);
    cacheWriteTokens = plus(cacheWriteTokens, usage.cacheWriteTokens);
    reasoningTokens = plus(reasoningTokens, usage.reasoningTokens);
    costUsd = plus(costUsd, usage.costUsd);
  }
  return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens, costUsd };
}
