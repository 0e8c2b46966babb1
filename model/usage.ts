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

/** Kinds of token that do not overlap, so they add up: `input` is what was not cached, and `output` is not reasoning. */
export type ByTokenKind = Record<'input' | 'cacheRead' | 'cacheWrite' | 'output' | 'reasoning', number>;

export function tokensByKind(usage: Usage): ByTokenKind {
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0, reasoningTokens: reasoning = 0 } = usage;
  const input = Math.max(0, (usage.inputTokens ?? 0) - cacheRead - cacheWrite);
  return { input, cacheRead, cacheWrite, output: Math.max(0, (usage.outputTokens ?? 0) - reasoning), reasoning };
}
