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
  const groups = groupBy(calls, ({ step, agent = step.agent, model }) => `${agent}\0${model}\0${step.provider}`);
  return [...groups.values()].map((own) => {
    const [{ step, agent = step.agent, model }] = own;
    const unpriced = own.filter(
      ({ usage }) => usage.costUsd === undefined && (usage.inputTokens || usage.outputTokens),
    );
    const unpricedCalls = unpriced.reduce((sum, call) => sum + call.calls, 0);
    return { agent, model, provider: step.provider, unpricedCalls, usage: sumUsage(own) };
  });
}
