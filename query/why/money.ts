import { formatCost, formatCount, plural, totalTokens } from '../../model/format.js';
import { groupBy } from '../../model/group-by.js';
import type { ModelCall, Run, Usage } from '../../model/run.js';
import { sumUsage } from '../../model/usage.js';
import type { Share } from '../../model/why.js';
import { claim, largest } from './claims.js';

const MOST_LINES = 6;

export function whereMoneyWent({ modelCalls }: Run): Share[] {
  const calls = modelCalls.filter(({ usage }) => totalTokens(usage) || usage.costUsd);
  const total = sumUsage(calls);
  const size = (usage: Usage): number | undefined => (total.costUsd ? usage.costUsd : totalTokens(usage));
  const groups = [...groupBy(calls, spender)].map(([label, own]) => ({ label, own, usage: sumUsage(own) }));
  groups.sort((a, b) => (size(b.usage) ?? 0) - (size(a.usage) ?? 0));
  if (groups.length > MOST_LINES + 1) {
    const own = groups.splice(MOST_LINES).flatMap((group) => group.own);
    groups.push({ label: 'all else', own, usage: sumUsage(own) });
  }
  return groups.map(({ label, own, usage }) => {
    const part = size(usage);
    const { step } = largest(own, (call) => size(call.usage) ?? 0);
    return { ...claim(step, figures(own, usage)), label, share: part && part / (size(total) ?? part) };
  });
}

function spender({ agent, step, model = 'calls that name no model' }: ModelCall): string {
  return (agent ?? step.agent) ? `${model}, for ${agent ?? step.agent}` : model;
}

function figures(calls: ModelCall[], usage: Usage): string {
  const { inputTokens, outputTokens, cacheReadTokens, reasoningTokens, costUsd } = usage;
  const unpriced = calls.filter((call) => call.usage.costUsd === undefined).length;
  const count = calls.reduce((sum, call) => sum + call.calls, 0);
  const part = (tokens: number | undefined, what: string): string =>
    tokens ? ` (${formatCount(tokens)} ${what})` : '';
  const cost = `${costUsd === undefined ? 'no price' : formatCost(costUsd, unpriced)}${count ? ` for ${plural(count, 'call')}` : ''}`;
  const tokens = [
    inputTokens !== undefined && `${formatCount(inputTokens)} tokens in${part(cacheReadTokens, 'cached')}`,
    outputTokens !== undefined && `${formatCount(outputTokens)} out${part(reasoningTokens, 'reasoning')}`,
  ].filter(Boolean);
  return tokens.length > 0 ? `${cost}: ${tokens.join(', ')}` : cost;
}
