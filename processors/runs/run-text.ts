import type { Content } from '../../model/content.js';
import type { RunTree, Step } from '../../model/step.js';
import type { Outcome } from '../../model/vocabulary.js';
import { FINAL_ANSWER_TOOL } from '../content/words.js';

const MOST_TOOL_LISTS = 16;
/** A workflow's own input or output may be no text at all, so the next span inwards is read too. */
const MOST_WRAPPERS = 2;

/** The steps that a run's goal, answer and tools are read from, best first. Chosen by length, before any text is read. */
export interface TextSources {
  goal: Step[];
  answer: Step[];
  tools: Step[];
}

/** The goal is read at the start of a run, and the answer at its end. */
interface Side {
  isStated(step: Step): boolean | undefined;
  hasText(step: Step): boolean;
  /** Below 0 when `a` is nearer to this side. */
  nearer(a: Step, b: Step): number;
  /** Whether a span reaches at least as far to this side as a model call. */
  reaches(span: Step, call: Step): boolean;
}

const START: Side = {
  isStated: (step) => step.statesGoal,
  hasText: (step) => Boolean(step.inputLength),
  nearer: (a, b) => a.startMs - b.startMs || a.index - b.index,
  reaches: (span, call) => span.startMs <= call.startMs,
};

const END: Side = {
  isStated: (step) => step.statesAnswer,
  hasText: (step) => Boolean(step.outputLength),
  // A model call's span can stay open around the tools and agents that it starts.
  nearer: (a, b) => (a.kind === 'model' ? b.startMs - a.startMs : b.endMs - a.endMs) || b.index - a.index,
  reaches: (span, call) => span.endMs >= call.endMs,
};

/** A run's own words are those stated for it, else those of a span around its first or last model call, else that call's. */
export function textSources({ steps }: RunTree): TextSources {
  if (!steps.some((step) => step.inputLength || step.outputLength || step.toolsHash !== undefined)) {
    return { goal: [], answer: [], tools: [] };
  }
  const own = ownSteps(steps);
  const goal = sourcesAt(START, steps, own);
  // A step further in that states a goal of its own is answering that one.
  const isSubtask = (step: Step): boolean => Boolean(step.statesGoal) && step.depth > goal[0].depth;
  const answer = goal[0]?.statesGoal
    ? sourcesAt(
        END,
        steps.filter((step) => !isSubtask(step)),
        own.filter((step) => !isSubtask(step)),
      )
    : sourcesAt(END, steps, own);
  const finalTool = own.findLast((step) => step.kind === 'tool' && FINAL_ANSWER_TOOL.test(step.tool ?? ''));
  if (finalTool && !answer[0]?.statesAnswer) answer.push(finalTool);

  const lists = new Map<number, Step>();
  for (const step of steps) {
    const { toolsHash } = step;
    if (toolsHash !== undefined && lists.size < MOST_TOOL_LISTS && !lists.has(toolsHash)) lists.set(toolsHash, step);
  }
  // Some runtimes list the tools only inside a model call's request.
  const tools = lists.size > 0 ? [...lists.values()] : goal.filter(({ kind }) => kind === 'model');
  return { goal, answer, tools };
}

/** What is said inside a tool, a guardrail or an evaluation is a helper's text, not the run's. */
function ownSteps(steps: Step[]): Step[] {
  let helper: Step | undefined;
  return steps.filter((step) => {
    if (helper && step.depth > helper.depth) return false;
    // A tool at the top is a server's handler, and what it runs is the run.
    helper = isHelper(step) && step.parent ? step : undefined;
    return true;
  });
}

function isHelper(step: Step): boolean {
  return step.kind !== 'model' && !isWrapper(step);
}

function isWrapper({ kind }: Step): boolean {
  return kind === 'run' || kind === 'agent' || kind === 'other';
}

function sourcesAt(side: Side, steps: Step[], own: Step[]): Step[] {
  const outermost = (a: Step, b: Step): number => a.depth - b.depth || side.nearer(a, b);
  const [stated] = best(steps.filter(side.isStated), outermost, 1);
  if (stated) return [stated];

  const withText = own.filter(side.hasText);
  const [call] = best(
    withText.filter(({ kind }) => kind === 'model'),
    side.nearer,
    1,
  );
  const above = new Set<Step>();
  for (let step = call?.parent; step; step = step.parent) above.add(step);
  const wrappers = withText.filter(
    (step) => isWrapper(step) && (!call || above.has(step) || (step.kind !== 'other' && side.reaches(step, call))),
  );
  const sources = best(wrappers, outermost, MOST_WRAPPERS);
  return call ? [...sources, call] : sources;
}

/** The first few in an order, without sorting them all. */
function best(steps: Step[], compare: (a: Step, b: Step) => number, count: number): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    let at = kept.length;
    while (at > 0 && compare(step, kept[at - 1]) < 0) at--;
    if (at < count) kept.splice(at, 0, step);
    if (kept.length > count) kept.pop();
  }
  return kept;
}

/** A run that failed, or is still going, has no answer in what its model happened to say last. */
export function answerSources({ answer }: TextSources, { tops, steps }: RunTree, outcome: Outcome): Step[] {
  if (answer[0]?.statesAnswer) return answer;
  if (outcome === 'error') return answer.filter(({ kind }) => kind === 'run' || kind === 'agent');
  // An agent that has ended has answered, whether or not its caller's span ever comes.
  if (outcome === 'running' && !tops.some(({ kind }) => kind === 'agent')) return [];
  // A log record of a reply does not say whether tool calls came with it.
  const lastLogged = steps.findLast(({ signal, kind }) => signal === 'log' && (kind === 'tool' || kind === 'approval'));
  return lastLogged ? answer.filter((step) => step.endMs >= lastLogged.endMs) : answer;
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
