import type { Content } from '../../model/content.js';
import { groupBy } from '../../model/group-by.js';
import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { labelOf } from '../../model/step-names.js';

/** The text of the steps that the analysis asked for. Any other step's is empty. */
export interface Texts {
  of(step: Step): Content;
  /** Whether a sender's length limit cut one of the step's lists short. */
  isCut(step: Step): boolean;
}

/** A rule runs on every run, so it must leave a clean one quickly, and take time in proportion to a large one. */
export type Rule = (run: Run, texts: Texts) => Finding[];

/** Steps of one agent with one tool or model. A problem that repeats is one finding. */
export function alike(steps: Step[]): Step[][] {
  return steps.length === 0 ? [] : [...groupBy(steps, likeness).values()];
}

export function likeness(step: Step): string {
  return `${step.agent}\0${labelOf(step)}`;
}
