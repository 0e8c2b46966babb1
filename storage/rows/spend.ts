import { groupBy } from '../../model/group-by.js';
import type { ModelCall, Usage } from '../../model/run.js';
import { sumUsage } from '../../model/usage.js';

export interface Spend {
  agent?: string;
  model?: string;
  provider?: string;
  unpricedCalls: number;
  usage: Usage;
}

/** A run's calls, added up by agent and model. */
export function spendOf(calls: ModelCall[]): Spend[] {
  if (calls.length > 0 && haveOneSpender(calls)) return [sumOf(calls)];
  const groups = groupBy(calls, (call) => `${agentOf(call)}\0${call.model}\0${call.step.provider}`);
  return [...groups.values()].map(sumOf);
}

export function agentOf({ agent, step }: ModelCall): string | undefined {
  return agent ?? step.agent;
}

/** Most runs do, and then no keys need be built. */
function haveOneSpender(calls: ModelCall[]): boolean {
  const first = calls[0];
  return calls.every(
    (call) =>
      call.model === first.model && agentOf(call) === agentOf(first) && call.step.provider === first.step.provider,
  );
}

function sumOf(calls: ModelCall[]): Spend {
  const first = calls[0];
  let unpricedCalls = 0;
  for (const { usage, calls: count } of calls)
    if (usage.costUsd === undefined && (usage.inputTokens || usage.outputTokens)) unpricedCalls += count;
  return {
    agent: agentOf(first),
    model: first.model,
    provider: first.step.provider,
    unpricedCalls,
    usage: sumUsage(calls),
  };
}
