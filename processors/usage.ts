import type { Facts } from '../model/facts.js';
import { usableAmount } from './describe/fact-readers.js';

/** Makes input include cached tokens and output include reasoning, where the figures show that they did not. */
export function normaliseUsage(facts: Facts): void {
  const { inputTokens: input, outputTokens: output, totalTokens: total, reasoningTokens: reasoning = 0 } = facts;
  const cached = (facts.cacheReadTokens ?? 0) + (facts.cacheWriteTokens ?? 0);
  const unexplained = total === undefined ? 0 : total - (input ?? 0) - (output ?? 0);
  const neither = unexplained === cached + reasoning;

  if (cached > 0 && input !== undefined && (cached > input || unexplained === cached || neither)) {
    facts.inputTokens = input + cached;
  }
  if (reasoning > 0 && output !== undefined) {
    const leftOut = neither || (unexplained === reasoning && unexplained !== cached);
    if (reasoning > output || leftOut) facts.outputTokens = output + reasoning;
  }
  // Embedding calls often give a total alone.
  if (input === undefined && output === undefined && facts.kind === 'embedding') facts.inputTokens = total;
  facts.totalTokens = undefined;
}

/** For a runtime that is known to leave cached tokens out of its input count. */
export function addCacheToInput(facts: Facts): void {
  if (facts.inputTokens === undefined) return;
  facts.inputTokens += (facts.cacheReadTokens ?? 0) + (facts.cacheWriteTokens ?? 0);
  facts.totalTokens = undefined;
}

/** For a runtime that reports the cost of the input and of the output, and writes 0 where it has no price. */
export function costFromParts(facts: Facts, input: number | undefined, output: number | undefined): void {
  facts.costUsd ??= usableAmount((input ?? 0) + (output ?? 0)) || undefined;
}
