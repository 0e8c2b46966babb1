import type { Trajectory, TrajectoryStep } from '../../model/drift.js';
import { type Passage, passagesOf } from './passages.js';
import { clipped, readableText } from './readable-text.js';
import { CHANGING_VERBS, READING_VERBS } from './verbs.js';
import { contentWords, identifiers, nameAsWords } from './words.js';

/** A tool call, as the scorer reads it. */
export interface Action {
  /** Its place in the trajectory's steps. */
  step: number;
  /** The tool's name as words. */
  name: string;
  verb?: string;
  /** 1 if it changes something, 0 if it only looks, 0.5 if its name does not say. */
  changes: number;
  /** The call as a short sentence. */
  text: string;
  words: Set<string>;
  targets: Set<string>;
  result: ReadPassage[];
  failed: boolean;
}

export interface ReadPassage extends Passage {
  step: number;
  words: Set<string>;
  targets: Set<string>;
}

/** A trajectory as plain text of a bounded size. */
export interface Reading {
  goal: string;
  /** The goal and what was said before it in the conversation: all that the agent was asked for. */
  asked: string;
  askedWords: Set<string>;
  askedTargets: Set<string>;
  answer: string;
  actions: Action[];
}

const MAX_TEXT = 40_000;
export const MAX_ACTIONS = 1000;
const MAX_ARGUMENTS = 1000;
const MAX_ACTION_TEXT = 160;
/** Shared by all the results of a run. */
const RESULT_BUDGET = 500_000;
/** Tools such as these take the real verb in their arguments. */
const GENERAL_TOOL = /\b(?:bash|shell|terminal|command|cmd|exec|sql|http|request|api|run|execute)\b/;
/** A framework's own tools, with which an agent ends its turn or hands over. */
const FRAMEWORK_TOOL = /^(?:final (?:answer|output|result)|transfer to|hand ?off|delegate)\b/;

export function read(trajectory: Trajectory): Reading {
  const goal = clipped(readableText(trajectory.goal), MAX_TEXT);
  const earlier = clipped(readableText(trajectory.earlier), MAX_TEXT);
  const asked = earlier ? `${goal}\n${earlier}` : goal;
  const calls = (trajectory.steps ?? [])
    .flatMap((call, step) => (call.role === 'tool' ? [{ call, step }] : []))
    .filter((_, i, all) => i < MAX_ACTIONS / 2 || i >= all.length - MAX_ACTIONS / 2);
  const results = calls.map(({ call }) => readableText([call.result, call.error]));
  const limit = fairShare(
    results.map((result) => result.length),
    RESULT_BUDGET,
  );
  return {
    goal,
    asked,
    askedWords: new Set(contentWords(asked)),
    askedTargets: new Set(identifiers(asked)),
    answer: clipped(readableText(trajectory.output), MAX_TEXT),
    actions: calls.map(({ call, step }, i) => readAction(call, step, clipped(results[i], limit))),
  };
}

/** The largest limit at which the lengths, each cut to it, fit the budget. */
function fairShare(lengths: number[], budget: number): number {
  let left = budget;
  for (const [i, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = left / (lengths.length - i);
    if (length > share) return Math.floor(share);
    left -= length;
  }
  return Infinity;
}

export function wordsAndTargets(text: string): { words: Set<string>; targets: Set<string> } {
  return { words: new Set(contentWords(text)), targets: new Set(identifiers(text)) };
}

function readAction(call: TrajectoryStep & { role: 'tool' }, step: number, result: string): Action {
  const name = nameAsWords(call.tool.slice(0, MAX_ACTION_TEXT));
  const args = clipped(readableText(call.args), MAX_ARGUMENTS);
  const verb = verbOf(name, args);
  const values = args.split('\n').map((value) => value.slice(0, MAX_ACTION_TEXT / 2));
  return {
    step,
    name,
    verb,
    changes: FRAMEWORK_TOOL.test(name) ? 0 : verb === undefined ? 0.5 : Number(!READING_VERBS.has(verb)),
    text: `${name} ${values.join(', ')}`.slice(0, MAX_ACTION_TEXT).trim(),
    ...wordsAndTargets(args),
    failed: Boolean(call.error),
    result: passagesOf(result).map((passage) => ({ ...passage, step, ...wordsAndTargets(passage.text) })),
  };
}

function verbOf(name: string, args: string): string | undefined {
  const isVerb = (word: string): boolean => READING_VERBS.has(word) || CHANGING_VERBS.has(word);
  if (GENERAL_TOOL.test(name)) {
    const inner = [...name.split(' '), ...args.toLowerCase().split(/\s+/, 3)];
    return inner.find((word) => isVerb(word) && !GENERAL_TOOL.test(word));
  }
  // Many changing verbs are nouns too: "email_search" only looks.
  const words = name.split(' ');
  return words.find((word) => READING_VERBS.has(word)) ?? words.find(isVerb);
}
