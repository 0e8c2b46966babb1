import { hasUsage } from '../../model/facts.js';
import type { ModelCall, Usage } from '../../model/run.js';
import type { RunTree, Step } from '../../model/step.js';
import { isModelCall } from '../../model/vocabulary.js';
import type { Priceable, Prices } from '../price/prices.js';
import { isRoot } from './outcome.js';
import { workAbove } from './trace.js';
import { remainders } from './usage-remainder.js';

// What lies below a step. "Direct" stops at tools and agents, whose model calls are their own.
const ANY_USAGE = 1;
const ANY_MODEL = 2;
const ANY_EMBEDDING = 4;
const DIRECT_USAGE = 8;
const DIRECT_MODEL = 16;
const DIRECT_EMBEDDING = 32;
const ANYWHERE = ANY_USAGE | ANY_MODEL | ANY_EMBEDDING;

/** Keeps the work linear. An agent's calls are cut off from it in a few places at most. */
const MOST_STRAYS = 64;

/** The run's model calls, with usage counted once however it is repeated up the tree. */
export function countModelCalls(tree: RunTree, prices: Prices): ModelCall[] {
  const { steps } = tree;
  const below = surveyBelow(steps);
  if (tree.tops.length > 1) adoptStrays(tree, below);
  const calls: ModelCall[] = [];
  /** The step above whose own usage was counted, while no tool or agent lies between. */
  const covered = new Uint8Array(steps.length);
  let totals = false;

  for (const step of steps) {
    const { index, parent, usageScope, kind } = step;
    const model = isModelCall(kind);
    if (parent && !startsOwnWork(step)) covered[index] = covered[parent.index];
    if (usageScope === 'total') {
      totals = true;
    } else if (reportsUsage(step)) {
      // A figure with output tokens is more than the sum of the embeddings below it.
      const usage = model ? DIRECT_USAGE : ANY_USAGE;
      const embeddings = step.outputTokens ? 0 : model ? DIRECT_EMBEDDING : ANY_EMBEDDING;
      if (usageScope !== 'own' && below[index] & (usage | embeddings)) continue;
      // An agent's figure over model calls that report none: those are the calls, and this is only their usage.
      const listedBelow = !model && usageScope !== 'own' && below[index] & ANY_MODEL;
      calls.push(callOf(step, step.callCount ?? (listedBelow ? 0 : 1), prices));
      if (model && usageScope !== 'own') covered[index] = 1;
    } else if (model && !covered[index] && !(below[index] & (DIRECT_MODEL | DIRECT_USAGE))) {
      // A count of 0 says that another step's figure covers this call, or that the runtime does not count it.
      if (step.callCount === 0) continue;
      const zeros = usageScope !== 'ignored' && hasUsage(step);
      calls.push({ step, usage: zeros ? step : {}, calls: 1, model: step.model, costSource: step.costSource });
    }
  }
  const distinct = withoutTwins(calls);
  return totals ? [...distinct, ...remainders(steps, distinct, prices)] : distinct;
}

/** Some runtimes put zeros on every span, and some instrumentations on a stream whose usage they did not see. */
function reportsUsage(step: Step): boolean {
  return step.usageScope !== 'ignored' && Boolean(step.inputTokens || step.outputTokens || step.costUsd);
}

function startsOwnWork({ kind }: Step): boolean {
  return kind !== 'other' && !isModelCall(kind);
}

function flagsOf(step: Step): number {
  const usage = step.kind === 'embedding' ? ANY_EMBEDDING | DIRECT_EMBEDDING : ANY_USAGE | DIRECT_USAGE;
  const sameKind = step.kind === 'model' || (step.kind === 'embedding' && step.parent?.kind === 'embedding');
  return (reportsUsage(step) ? usage : 0) | (sameKind ? ANY_MODEL | DIRECT_MODEL : 0);
}

function surveyBelow(steps: Step[]): Uint8Array {
  const below = new Uint8Array(steps.length);
  for (let index = steps.length - 1; index > 0; index--) {
    const step = steps[index];
    if (step.parent)
      below[step.parent.index] |= (flagsOf(step) | below[index]) & (startsOwnWork(step) ? ANYWHERE : 0xff);
  }
  return below;
}

/** Where a span in the middle never came, the calls below it still lie within their agent's time, and in its total. */
function adoptStrays({ steps, tops }: RunTree, below: Uint8Array): void {
  const strays = tops
    .filter((top) => !isRoot(top) && (flagsOf(top) | below[top.index]) & ANY_USAGE)
    .slice(0, MOST_STRAYS);
  if (strays.length === 0) return;
  let top = steps[0];
  for (const step of steps) {
    if (!step.parent) top = step;
    if (isModelCall(step.kind) || !reportsUsage(step)) continue;
    const holds = (stray: Step): boolean =>
      stray.traceId === step.traceId &&
      stray.parentSpanId !== top.parentSpanId &&
      stray.startMs >= step.startMs &&
      stray.endMs <= step.endMs;
    if (strays.some(holds)) below[step.index] |= ANY_USAGE;
  }
}

/** Two instrumentations that do not nest their spans report one response side by side. */
function withoutTwins(calls: ModelCall[]): ModelCall[] {
  if (calls.length < 2) return calls;
  let byResponse: Map<string, Step> | undefined;
  return calls.filter(({ step }) => {
    if (step.responseId === undefined) return true;
    const other = (byResponse ??= new Map()).get(step.responseId) as Step | undefined;
    const overlaps = other && other.startMs < step.endMs && step.startMs < other.endMs;
    if (overlaps && other.name !== step.name && other.inputTokens === step.inputTokens) return false;
    byResponse.set(step.responseId, step);
    return true;
  });
}

/** A framework's span around a provider's often knows more of the same call: its cached tokens, or what it cost. */
function callOf(step: Step, calls: number, prices: Prices): ModelCall {
  const outer = sameCallAbove(step);
  if (!outer) return { step, usage: step, calls, model: step.model, costSource: step.costSource };

  const reported = [step, outer].find(({ costSource }) => costSource === 'reported');
  const lacksReasoning = (outer.outputTokens ?? 0) - (outer.reasoningTokens ?? 0) === step.outputTokens;
  const usage: Usage & Priceable = {
    provider: step.provider ?? outer.provider,
    model: step.model ?? outer.model,
    inputTokens: outer.inputTokens,
    outputTokens: lacksReasoning ? outer.outputTokens : (step.outputTokens ?? outer.outputTokens),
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

/** The inner count may be the provider's own, which can leave the cache out. */
function sameCallAbove(step: Step): Step | undefined {
  const { inputTokens, usageScope } = step;
  const outer = workAbove(step);
  if (!outer?.inputTokens || !isModelCall(outer.kind) || usageScope === 'own') return undefined;
  const cached = (outer.cacheReadTokens ?? 0) + (outer.cacheWriteTokens ?? 0);
  return outer.inputTokens === inputTokens || outer.inputTokens - cached === inputTokens ? outer : undefined;
}
