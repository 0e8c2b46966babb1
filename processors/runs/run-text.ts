import type { Content } from '../../model/content.js';
import type { RunTree, Step } from '../../model/step.js';

const MOST_TOOL_LISTS = 16;

/** The steps that a run's goal, answer and tools are read from, best first. Chosen by length, before any text is read. */
export interface TextSources {
  goal: Step[];
  answer: Step[];
  tools: Step[];
}

/** A run's own words are on its outermost span that has any, else on its outermost agent's first and last model calls. */
export function textSources({ steps }: RunTree): TextSources {
  const sources: TextSources = { goal: [], answer: [], tools: [] };
  if (!steps.some((step) => step.inputLength || step.outputLength || step.toolsHash !== undefined)) return sources;

  // How many agents and tools lie above each step: what is inside those is a helper's text, not the run's.
  const nesting = new Uint32Array(steps[steps.length - 1].index + 1);
  const best: Partial<Record<'asked' | 'firstCall' | 'answered' | 'lastCall', Step>> = {};
  const outer = (step: Step, other: Step): number => nesting[other.index] - nesting[step.index];
  const shallower = (step: Step, other: Step): number => outer(step, other) || other.depth - step.depth;
  for (const step of steps) {
    const { parent, kind } = step;
    if (parent)
      nesting[step.index] =
        nesting[parent.index] + Number(parent.kind !== 'other' && parent.kind !== 'model' && parent.kind !== 'run');
    if (kind === 'model') {
      const { firstCall, lastCall } = best;
      if (step.inputLength && (!firstCall || (outer(step, firstCall) || firstCall.startMs - step.startMs) > 0))
        best.firstCall = step;
      if (step.outputLength && (!lastCall || (outer(step, lastCall) || step.endMs - lastCall.endMs) >= 0))
        best.lastCall = step;
    } else if (kind === 'run' || kind === 'agent' || kind === 'other') {
      const { asked, answered } = best;
      if (step.inputLength && (!asked || (shallower(step, asked) || asked.startMs - step.startMs) > 0))
        best.asked = step;
      if (step.outputLength && (!answered || (shallower(step, answered) || step.endMs - answered.endMs) >= 0))
        best.answered = step;
    }
    const newTools =
      step.toolsHash !== undefined && !sources.tools.some(({ toolsHash }) => toolsHash === step.toolsHash);
    if (newTools && sources.tools.length < MOST_TOOL_LISTS) sources.tools.push(step);
  }

  const ranked = (span?: Step, call?: Step): Step[] => {
    const both =
      span && call && nesting[call.index] <= nesting[span.index] && span.kind === 'agent' ? [call, span] : [span, call];
    return both.filter((step) => step !== undefined);
  };
  sources.goal = ranked(best.asked, best.firstCall);
  sources.answer = ranked(best.answered, best.lastCall);
  return sources;
}

export function firstText(
  steps: Step[],
  read: (content: Content) => string | undefined,
  contentOf: (step: Step) => Content,
): string | undefined {
  for (const step of steps) {
    const text = read(contentOf(step));
    if (text) return text;
  }
  return undefined;
}
