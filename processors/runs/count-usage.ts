import { hasUsage } from '../../model/facts.js';
import type { ModelCall, Usage } from '../../model/run.js';
import type { RunTree, Step } from '../../model/step.js';
import { isModelCall } from '../../model/vocabulary.js';
import type { Priceable, Prices } from '../price/prices.js';
import { remainders } from './usage-remainder.js';

// What lies below a step. "Direct" stops at tools and agents, whose model calls are their own.
const ANY_USAGE = 1;
const ANY_MODEL = 2;
const DIRECT_USAGE = 4;
const DIRECT_MODEL = 8;

/** The run's model calls, with usage counted once however it is repeated up the tree. */
export function countModelCalls({ steps }: RunTree, prices: Prices): ModelCall[] {
  const below = surveyBelow(steps);
  const calls: ModelCall[] = [];
  /** The step above whose own usage was counted, while no tool or agent lies between. */
  const covered = new Uint8Array(steps.length);
  let totals = false;

  for (const step of steps) {
    const { index, parent, usageScope } = step;
    const model = isModelCall(step.kind);
    if (parent && !startsOwnWork(step)) covered[index] = covered[parent.index];
    if (usageScope === 'total') {
      totals = true;
    } else if (reportsUsage(step)) {
      if (usageScope !== 'own' && below[index] & (model ? DIRECT_USAGE : ANY_USAGE)) continue;
      // An agent's figure over model calls that report none: those are the calls, and this is only their usage.
      const listedBelow = !model && usageScope !== 'own' && below[index] & ANY_MODEL;
      calls.push(callOf(step, step.callCount ?? (listedBelow ? 0 : 1), prices));
      if (model) covered[index] = 1;
    } else if (model && !covered[index] && !(below[index] & (DIRECT_MODEL | DIRECT_USAGE))) {
      // A count of 0 says that another step's figure covers this call, or that the runtime does not count it.
      if (step.callCount !== 0) calls.push({ step, usage: {}, calls: 1, model: step.model });
    }
  }
  return totals ? [...calls, ...remainders(steps, calls, prices)] : calls;
}

function reportsUsage(step: Step): boolean {
  if (step.usageScope === 'ignored') return false;
  // Some runtimes put zeros on every span.
  return isModelCall(step.kind) ? hasUsage(step) : Boolean(step.inputTokens || step.outputTokens || step.costUsd);
}

function startsOwnWork({ kind }: Step): boolean {
  return kind !== 'other' && !isModelCall(kind);
}

function surveyBelow(steps: Step[]): Uint8Array {
  const below = new Uint8Array(steps.length);
  for (let index = steps.length - 1; index > 0; index--) {
    const step = steps[index];
    if (!step.parent) continue;
    const own =
      (reportsUsage(step) ? ANY_USAGE | DIRECT_USAGE : 0) | (isModelCall(step.kind) ? ANY_MODEL | DIRECT_MODEL : 0);
    below[step.parent.index] |= (own | below[index]) & (startsOwnWork(step) ? ANY_USAGE | ANY_MODEL : 0xff);
  }
  return below;
}

/** A framework's span around a provider's often knows more of the same call: its cached tokens, or what it cost. */
function callOf(step: Step, calls: number, prices: Prices): ModelCall {
  const outer = step.parent;
  const sameCall = outer && isModelCall(outer.kind) && outer.inputTokens === step.inputTokens && outer.inputTokens;
  if (!sameCall) return { step, usage: step, calls, model: step.model, costSource: step.costSource };

  const reported = [step, outer].find(({ costSource }) => costSource === 'reported');
  const usage: Usage & Priceable = {
    provider: step.provider ?? outer.provider,
    model: step.model ?? outer.model,
    inputTokens: step.inputTokens,
    outputTokens: step.outputTokens ?? outer.outputTokens,
    cacheReadTokens: step.cacheReadTokens ?? outer.cacheReadTokens,
    cacheWriteTokens: step.cacheWriteTokens ?? outer.cacheWriteTokens,
    cacheWriteHourTokens: step.cacheWriteHourTokens ?? outer.cacheWriteHourTokens,
    reasoningTokens: step.reasoningTokens ?? outer.reasoningTokens,
    costUsd: reported?.costUsd,
  };
  prices.apply(usage, () => step.startMs);
  step.finishReason ??= outer.finishReason;
  return { step, usage, calls, model: usage.model, costSource: usage.costSource };
}
