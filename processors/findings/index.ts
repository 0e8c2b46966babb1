import type { Finding, Run } from '../../model/run.js';
import type { RunTree, Step } from '../../model/step.js';
import { approvalWait } from './approval-wait.js';
import { conflictingIds } from './conflicting-ids.js';
import { contextGrowth } from './context-growth.js';
import { cutAnswer } from './cut-answer.js';
import { cutOffStep } from './cut-off-step.js';
import { emptyAnswer, shortReplies } from './empty-answer.js';
import { emptyArguments } from './empty-arguments.js';
import { emptyRetrieval } from './empty-retrieval.js';
import { fallbackModel } from './fallback-model.js';
import { intervention } from './intervention.js';
import { loop } from './loop.js';
import { retryStorm } from './retry-storm.js';
import type { Rule, Texts } from './rule.js';
import { slowTool } from './slow-tool.js';
import { toolError } from './tool-error.js';
import { toolNotOffered, unansweredRequests } from './tool-not-offered.js';
import { uncachedPrefix } from './uncached-prefix.js';

/** Drift is scored after the analysis, so the `findings` view adds that finding. */
const RULES: Rule[] = [
  loop,
  emptyArguments,
  toolNotOffered,
  toolError,
  retryStorm,
  fallbackModel,
  slowTool,
  emptyAnswer,
  cutAnswer,
  intervention,
  contextGrowth,
  uncachedPrefix,
  emptyRetrieval,
  approvalWait,
  conflictingIds,
  cutOffStep,
];

/** In the order of the run's tree. */
export function findProblems(run: Run, texts: Texts): Finding[] {
  let findings: Finding[] = [];
  for (const rule of RULES) {
    const found = rule(run, texts);
    if (found.length > 0) findings = findings.concat(found);
  }
  return findings.length > 1 ? findings.sort((a, b) => a.step.index - b.step.index) : findings;
}

/** The steps whose text a rule needs, to settle what it already suspects. A clean run has none, or very few. */
export function suspectSteps({ steps }: RunTree): Step[] {
  return [...shortReplies(steps), ...unansweredRequests(steps)];
}
