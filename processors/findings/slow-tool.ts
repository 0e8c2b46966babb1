import { formatDuration } from '../../model/format.js';
import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { alike } from './rule.js';

const SLOW_MS = 30_000;

/** Tells a tool that worked for a long time from one that spent it waiting to be tried again. */
export function slowTool({ toolCalls, tree, durationMs, incidents }: Run): Finding[] {
  if (durationMs < SLOW_MS || (incidents.length === 0 && toolCalls.every((step) => step.durationMs < SLOW_MS)))
    return [];
  const elsewhere = timeElsewhere(tree.steps, new Set(toolCalls));

  return alike(toolCalls).flatMap((calls) => {
    const findings: Finding[] = [];
    const working = (step: Step): number => step.durationMs - elsewhere[step.index] - statedWait(step);
    const slow = calls.filter((step) => working(step) >= SLOW_MS);
    if (slow.length > 0) {
      const step = slow.reduce((a, b) => (working(b) > working(a) ? b : a));
      const others = slow.length > 1 ? `, the longest of ${slow.length} slow calls` : '';
      const message = `${step.tool} took ${formatDuration(working(step))} by itself${others}.`;
      findings.push({ type: 'slow_tool', step, message });
    }
    const waits = calls.map((step, index) => waitAround(step, calls[index - 1]));
    const waitedMs = waits.reduce((sum, ms) => sum + ms, 0);
    if (waitedMs >= SLOW_MS) {
      const step = calls[waits.findIndex((ms) => ms > 0)];
      const message = `${step.tool} spent ${formatDuration(waitedMs)} waiting to be retried, not working.`;
      findings.push({ type: 'retry_wait', step, message });
    }
    return findings;
  });
}

function statedWait({ incidents = [] }: Step): number {
  return incidents.reduce((sum, { type, waitMs = 0 }) => sum + (type === 'retry' || type === 'wait' ? waitMs : 0), 0);
}

/** The wait that the runtime states, else the gap since the attempt before. */
function waitAround(step: Step, previous?: Step): number {
  const stated = statedWait(step);
  if (stated > 0 || !previous || statedWait(previous) > 0 || (step.attempt ?? 1) < 2) return stated;
  return Math.max(0, step.startMs - previous.endMs);
}

/** For each step, the time that agents, models, approvals and other tools spent inside it. */
function timeElsewhere(steps: Step[], toolCalls: Set<Step>): Float64Array {
  const inside = new Float64Array(steps.length);
  for (let index = steps.length - 1; index > 0; index--) {
    const step = steps[index];
    const { kind, parent, durationMs } = step;
    const apart = kind === 'agent' || kind === 'run' || kind === 'model' || kind === 'approval' || toolCalls.has(step);
    if (parent) inside[parent.index] += apart ? durationMs : inside[index];
  }
  for (const { index, decisions = [] } of toolCalls) {
    for (const { waitMs = 0 } of decisions) inside[index] += waitMs;
  }
  return inside;
}
