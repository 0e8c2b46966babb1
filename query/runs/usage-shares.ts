import type { UsageShare } from '../../model/api/run-detail.js';
import { totalTokens } from '../../model/format.js';
import type { ModelCall, Run, Usage } from '../../model/run.js';
import { compareText, type Step } from '../../model/step.js';
import { sumUsage } from '../../model/usage.js';
import { groupBy } from '../../model/group-by.js';

/** What each step adds to the run's totals. */
export function usageByStep(run: Run): Map<Step, Usage> {
  return new Map([...groupBy(run.modelCalls, (call) => call.step)].map(([step, calls]) => [step, sumUsage(calls)]));
}

export function usageByAgent(run: Run): UsageShare[] {
  return shares(run.modelCalls, (call) => call.agent ?? call.step.agent ?? '');
}

export function usageByModel(run: Run): UsageShare[] {
  return shares(run.modelCalls, (call) => call.model ?? '');
}

function shares(calls: ModelCall[], nameOf: (call: ModelCall) => string): UsageShare[] {
  return [...groupBy(calls, nameOf)]
    .map(([name, own]) => ({
      name,
      calls: own.reduce((sum, call) => sum + call.calls, 0),
      unpricedCalls: own.filter(({ usage }) => usage.costUsd === undefined && totalTokens(usage)).length,
      usage: sumUsage(own),
    }))
    .sort(
      (a, b) =>
        (b.usage.costUsd ?? 0) - (a.usage.costUsd ?? 0) ||
        (totalTokens(b.usage) ?? 0) - (totalTokens(a.usage) ?? 0) ||
        compareText(a.name, b.name),
    );
}
