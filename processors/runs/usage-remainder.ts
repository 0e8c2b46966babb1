import type { ModelCall, Usage } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { sumUsage, USAGE_FIELDS } from '../../model/usage.js';
import type { Priceable, Prices } from '../price/prices.js';

/** Less than this is the rounding of a sum. */
const LEAST_COST = 1e-9;

/** For each step whose usage is a total: the part of it that nothing below the step reports. */
export function remainders(steps: Step[], calls: ModelCall[], prices: Prices): ModelCall[] {
  const nearestTotal = new Array<Step | undefined>(steps.length);
  for (const { parent, index } of steps) {
    nearestTotal[index] = parent && (parent.usageScope === 'total' ? parent : nearestTotal[parent.index]);
  }
  const counted = new Map<Step | undefined, ModelCall[]>();
  const count = (call: ModelCall): void => {
    const total = nearestTotal[call.step.index];
    if (!counted.get(total)?.push(call)) counted.set(total, [call]);
  };
  calls.forEach(count);

  const rest: ModelCall[] = [];
  for (const step of steps.filter(({ usageScope }) => usageScope === 'total').reverse()) {
    // A run's total also covers the steps that are cut off from it by a span that has not arrived.
    const orphans =
      step.kind === 'run' && !step.parent ? counted.get(undefined)?.filter((call) => call.step.parentSpanId) : [];
    const below = [...(counted.get(step) ?? []), ...(orphans ?? [])];
    const remainder = remainderOf(step, below, prices);
    if (remainder) rest.push(remainder);
    if (step.parent) count({ step, usage: sumUsage(remainder ? [...below, remainder] : below), calls: 0 });
    else counted.delete(undefined);
  }
  return rest;
}

function remainderOf(step: Step, below: ModelCall[], prices: Prices): ModelCall | undefined {
  const known = sumUsage(below);
  // Where all that is below is one model's, or one agent's, so is the rest.
  const usage: Usage & Priceable = { model: step.model ?? only(below.map((call) => call.model)) };
  usage.provider = step.provider ?? only(below.map((call) => call.step.provider));
  for (const field of USAGE_FIELDS) {
    const total = field === 'costUsd' && step.costSource !== 'reported' ? undefined : step[field];
    if (total !== undefined) usage[field] = Math.max(0, total - (known[field] ?? 0));
  }
  const tokens = usage.inputTokens || usage.outputTokens;
  if (!tokens && (usage.costUsd ?? 0) < LEAST_COST) return undefined;
  prices.apply(usage, () => step.startMs);
  const listed = below.reduce((sum, call) => sum + call.calls, 0);
  const calls = tokens ? Math.max(1, (step.callCount ?? 0) - listed) : 0;
  const agent = only(below.map((call) => call.step.agent));
  return { step, usage, calls, agent, model: usage.model, costSource: usage.costSource };
}

function only<T>(values: T[]): T | undefined {
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}
