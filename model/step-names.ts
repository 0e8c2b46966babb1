// How sentences name the steps of a run.
import { formatNumber } from './format.js';
import type { Step } from './step.js';
import { isModelCall } from './vocabulary.js';

/** The agent behind a step, as the subject of a sentence. */
export function actorOf({ agent }: Step): string {
  return agent ?? 'The run';
}

/** A step's tool, model, agent or policy, else its span's name. */
export function labelOf(step: Step): string {
  const { kind, name } = step;
  if (kind === 'tool') return step.tool ?? name;
  if (isModelCall(kind)) return step.model ?? name;
  if (kind === 'agent') return step.agent ?? name;
  return (kind === 'guardrail' || kind === 'approval' ? step.decisions?.[0]?.policy : undefined) ?? name;
}

/** " 3 times", and nothing for once. */
export function times(count: number): string {
  return count === 1 ? '' : count === 2 ? ' twice' : ` ${formatNumber(count)} times`;
}
