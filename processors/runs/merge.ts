// Runtimes say one thing in several ways. An imported file wins over a span, and a span over a log record.
import { FACT_NAMES, hasUsage, type FactName } from '../../model/facts.js';
import type { Step } from '../../model/step.js';
import { isModelCall } from '../../model/vocabulary.js';

/** Steps that are left out of the tree, each with the step that takes over its children, if it is not their grandparent. */
type Removed = Map<Step, Step | undefined>;

const USAGE_FACTS = new Set<FactName>(FACT_NAMES.filter((name) => /Tokens$|^cost|^usageScope$|^callCount$/.test(name)));

/** Returns a run's steps with each thing once. */
export function mergeRepeats(steps: Step[]): Step[] {
  if (!steps.some((step) => step.signal === 'log' || step.replaces !== undefined)) return steps;
  const removed: Removed = new Map();
  replaceWireSpans(steps, removed);
  absorbLogs(steps, removed);

  const kept = steps.filter((step) => !removed.has(step));
  for (const step of kept) {
    while (step.parent && removed.has(step.parent)) step.parent = removed.get(step.parent) ?? step.parent.parent;
  }
  return kept;
}

function replaceWireSpans(steps: Step[], removed: Removed): void {
  const standIns = steps.filter((step) => step.imported && step.replaces !== undefined);
  if (standIns.length === 0) return;
  const [root] = standIns;
  const kinds = new Set(standIns.flatMap((step) => step.replaces?.split(',') ?? []));
  for (const step of steps) {
    if (step.imported || step.signal !== 'span' || !kinds.has(step.kind)) continue;
    removed.set(step, step.kind === 'run' || !step.parent ? root : undefined);
    if (step.kind !== 'run') continue;
    absorb(root, step);
    // Only the wire knows where the run was deployed.
    root.service = step.service;
    root.environment ||= step.environment;
  }
}

/** A log record joins what it describes: the step with its response or call id, else the span that it names. */
function absorbLogs(steps: Step[], removed: Removed): void {
  const byIdentity = new Map<string | undefined, Step>();
  const claim = (step: Step): void => {
    const identity = !removed.has(step) && identityOf(step);
    if (identity && !byIdentity.has(identity)) byIdentity.set(identity, step);
  };
  for (const step of steps) if (step.signal === 'span') claim(step);
  for (const step of steps) if (step.signal === 'log' && isModelCall(step.kind)) claim(step);

  for (const step of steps) {
    if (step.signal !== 'log') continue;
    const { kind, responseId } = step;
    const same = byIdentity.get(kind === 'other' && responseId ? `model ${responseId}` : identityOf(step));
    // Two log records of a kind are two things, such as a failed attempt and the one after it.
    const target = same && (same.signal === 'span' || kind === 'other') ? same : describedParent(step);
    if (!target || removed.has(target)) continue;
    absorb(target, step);
    removed.set(step, target);
  }
}

function describedParent(log: Step): Step | undefined {
  const { parent, kind } = log;
  // With ids on both, and not the same, the span was only open at the time.
  return kind === 'other' || (kind === parent?.kind && !(identityOf(log) && identityOf(parent))) ? parent : undefined;
}

function identityOf({ kind, responseId, toolCallId, parent, source }: Step): string | undefined {
  // Its prompt and the span around the turn share no id, but a turn has one of each.
  if (kind === 'agent') return source === 'claude-code' ? kind : undefined;
  if (isModelCall(kind)) return responseId && `model ${responseId}`;
  const id = kind === 'tool' ? toolCallId : kind === 'approval' ? (toolCallId ?? parent?.toolCallId) : undefined;
  return id && `${kind} ${id}`;
}

/** Gives `target` the facts that it lacks. Usage is taken whole or not at all, so that figures are never mixed. */
function absorb(target: Step, other: Step): void {
  (target.merged ??= []).push(other);
  const takesUsage = !hasUsage(target);
  if (other.kind === target.kind && other.kind !== 'other' && other.signal === 'log') {
    if (other.status === 'error') target.status = 'error';
    // Both tell of one decision.
    if (other.decisions && (other.kind === 'approval' || other.kind === 'guardrail')) target.decisions = undefined;
  }
  const into = target as Record<FactName, unknown>;
  for (const name of FACT_NAMES) {
    const value = other[name];
    if (value === undefined || name === 'elapsedMs' || (USAGE_FACTS.has(name) && !takesUsage)) continue;
    if (Array.isArray(value) && into[name]) for (const item of value) (into[name] as unknown[]).push(item);
    else if (name === 'inputLength' || name === 'outputLength') into[name] ||= value;
    else into[name] ??= value;
  }
  if (other.costSource === 'reported' && target.costSource !== 'reported') {
    target.costUsd = other.costUsd;
    target.costSource = 'reported';
  }
}
