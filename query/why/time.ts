import { formatDuration, plural } from '../../model/format.js';
import { groupBy } from '../../model/group-by.js';
import type { Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { labelOf } from '../../model/step-names.js';
import { nearest } from '../../model/step-tree.js';
import type { Share } from '../../model/why.js';
import { claim, largest } from './claims.js';
import { criticalPath } from './critical-path.js';

const MOST_LINES = 6;
const LEAST_SHARE = 0.01;

interface Part {
  step: Step;
  label: string;
  ms: number;
  detail?: string;
}

export function whereTimeWent({ tree, durationMs }: Run): Share[] {
  if (durationMs <= 0) return [];
  const { ownMs, idleMs } = criticalPath(tree);
  // A framework's wrapper, or an HTTP request inside a call, is a part of the step above it.
  const isWork = (step: Step): boolean =>
    step.kind !== 'other' || !step.parent || (step.children.length === 0 && isContainer(step.parent));
  const owners = nearest(tree.steps, isWork);
  for (const { index } of tree.steps) {
    const owner = owners[index]?.index ?? index;
    if (owner !== index) [ownMs[owner], ownMs[index]] = [ownMs[owner] + ownMs[index], 0];
  }

  const retryWaits = takeRetryWaits(tree.steps, owners, ownMs);
  const onPath = tree.steps.filter(({ index }) => ownMs[index] > 0);
  const parts = [...groupBy(onPath, describe)].map(([label, steps]): Part => {
    const step = largest(steps, ({ index }) => ownMs[index]);
    const calls = steps.filter((each) => each.parent?.kind !== each.kind).length;
    const detail = `in ${plural(calls, 'call')}, the longest ${formatDuration(ownMs[step.index])}`;
    const ms = steps.reduce((sum, { index }) => sum + ownMs[index], 0);
    return { step, label, ms, detail: calls > 1 && !isContainer(step) ? detail : undefined };
  });
  for (const wait of retryWaits) parts.push(wait);
  parts.push({ step: tree.tops[tree.tops.length - 1], label: 'gaps that no span covers', ms: idleMs });
  parts.sort((a, b) => b.ms - a.ms);

  const shown = parts.slice(0, MOST_LINES).filter(({ ms }, index) => index === 0 || ms >= durationMs * LEAST_SHARE);
  const restMs = parts.slice(shown.length).reduce((sum, { ms }) => sum + ms, 0);
  if (restMs >= durationMs * LEAST_SHARE) shown.push({ step: parts[shown.length].step, label: 'all else', ms: restMs });
  return shown.map(({ step, label, ms, detail }) => ({
    ...claim(step, detail ? `${formatDuration(ms)} ${detail}` : formatDuration(ms)),
    label,
    share: ms / durationMs,
  }));
}

/** The pause before a retry falls to the step above. This takes it from there, and names it. */
function takeRetryWaits(steps: Step[], owners: (Step | undefined)[], ownMs: Float64Array): Part[] {
  const waits = new Map<string, Part>();
  for (const { children, index } of steps) {
    const owner = owners[index]?.index ?? index;
    children.forEach((step, place) => {
      if (place === 0 || (step.attempt ?? 1) < 2) return;
      const ms = Math.max(0, Math.min(ownMs[owner], step.startMs - children[place - 1].endMs));
      const label = `waiting to retry ${labelOf(step)}`;
      ownMs[owner] -= ms;
      waits.set(label, { step, label, ms: ms + (waits.get(label)?.ms ?? 0) });
    });
  }
  return [...waits.values()];
}

function isContainer({ kind, parent, children }: Step): boolean {
  return kind === 'run' || kind === 'agent' || (kind === 'other' && !parent && children.length > 0);
}

function describe(step: Step): string {
  const label = labelOf(step);
  if (step.kind === 'agent' && step.usageScope === 'own') return `${label}, with its model calls`;
  if (isContainer(step)) return `${label}, outside any traced call`;
  if (step.kind === 'model') return step.agent ? `${label}, for ${step.agent}` : label;
  if (step.kind === 'approval') return `waiting for approval (${label})`;
  if (step.kind === 'guardrail') return `check ${label}`;
  return step.kind === 'tool' ? `tool ${label}` : label;
}
