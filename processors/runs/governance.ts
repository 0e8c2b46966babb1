import type { Decision } from '../../model/facts.js';
import type { At, ModelCall } from '../../model/run.js';
import type { RunTree, Step } from '../../model/step.js';

/** A decision for every gate, policy check, guardrail and approval of a run, in the order of the tree. */
export function collectDecisions({ steps }: RunTree, calls: ModelCall[]): At<Decision>[] {
  const decisions: At<Decision>[] = [];
  for (const step of steps) {
    const isCheck = step.kind === 'guardrail' || step.kind === 'approval';
    if (!step.decisions && !isCheck) continue;
    // A span around several checks repeats their verdicts.
    if (isCheck && step.children.some((child) => child.kind === step.kind)) continue;
    // The kind alone says that a check ran, and not how it ended.
    const stated: Decision[] = step.decisions ?? [
      { kind: step.kind as Decision['kind'], verdict: 'unknown', policy: step.name },
    ];
    // A log record or an imported step with no length marks a moment, and says nothing of a wait.
    const timed = (step.signal !== 'log' && !step.imported) || step.durationMs > 0;
    for (const decision of stated) {
      const waitMs = isCheck && timed && !decision.untimed ? step.durationMs : undefined;
      decisions.push({ ...decision, step, tool: decision.tool ?? toolOf(step), waitMs: decision.waitMs ?? waitMs });
    }
  }
  for (const { step, model } of calls) {
    if (step.finishReason !== 'content_filter' || step.decisions) continue;
    const reason = 'The provider filtered or refused the response.';
    decisions.push({
      step,
      kind: 'guardrail',
      verdict: 'deny',
      policy: 'content_filter',
      decidedBy: step.provider ?? model,
      reason,
    });
  }
  return decisions;
}

function toolOf({ tool, parent }: Step): string | undefined {
  return tool ?? (parent?.kind === 'tool' ? parent.tool : undefined);
}

/** Denials, and errors where they began: a failure that travels up the tree is one issue, as is a denial that fails its span. */
export function countIssues({ steps }: RunTree, decisions: At<Decision>[], failed: boolean): number {
  const denials = decisions.filter(({ verdict }) => verdict === 'deny');
  const explained = new Uint8Array(steps.length);
  for (const { step } of denials) explained[step.index] = 1;
  let errors = 0;
  for (let index = steps.length - 1; index >= 0; index--) {
    const { status, parent } = steps[index];
    if (status === 'error' && !explained[index]) errors++;
    if (parent && (status === 'error' || explained[index])) explained[parent.index] = 1;
  }
  return Math.max(denials.length + errors, failed ? 1 : 0);
}
