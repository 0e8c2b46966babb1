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

/** A log record joins the span that it describes: the one that it names, or the one with its response or call id. */
function absorbLogs(steps: Step[], removed: Removed): void {
  const spansByIdentity = new Map<string, Step>();
  for (const step of steps) {
    const identity = step.signal === 'span' && !removed.has(step) && identityOf(step);
    if (identity && !spansByIdentity.has(identity)) spansByIdentity.set(identity, step);
  }
  for (const step of steps) {
    if (step.signal !== 'log') continue;
    const { parent, kind } = step;
    const describesParent = parent && !removed.has(parent) && (kind === 'other' || kind === parent.kind);
    const target = describesParent ? parent : spansByIdentity.get(identityOf(step) ?? '');
    if (!target) continue;
    absorb(target, step);
    removed.set(step, target);
  }
}

function identityOf({ kind, responseId, toolCallId }: Step): string | undefined {
  const id = isModelCall(kind) ? responseId : kind === 'tool' ? toolCallId : undefined;
  return id && `${kind} ${id}`;
}

/** Gives `target` the facts that it lacks. Usage is taken whole or not at all, so that figures are never mixed. */
function absorb(target: Step, other: Step): void {
  (target.merged ??= []).push(other);
  const takesUsage = !hasUsage(target);
  const into = target as Record<FactName, unknown>;
  for (const name of FACT_NAMES) {
    const value = other[name];
    if (value === undefined || name === 'elapsedMs' || (USAGE_FACTS.has(name) && !takesUsage)) continue;
    if (Array.isArray(value) && into[name]) for (const item of value) (into[name] as unknown[]).push(item);
    else into[name] ??= value;
  }
  if (other.costSource === 'reported' && target.costSource !== 'reported') {
    target.costUsd = other.costUsd;
    target.costSource = 'reported';
  }
}
