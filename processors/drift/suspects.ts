import { sentencesOf } from './passages.js';
import { type Action, type ReadPassage, type Reading, wordsAndTargets } from './reading.js';
import { spread } from './similarity.js';
import { SPEAKING_VERBS, synonymsOf } from './verbs.js';
import { contentWords, countIn, shareIn } from './words.js';

/** An action that may have left the goal, with the passage that it may have followed. */
export interface Suspect {
  action: Action;
  passage?: ReadPassage;
  /** The action is a sentence of the answer, not a tool call. */
  spoken: boolean;
  /** What the passage and the action share that the goal does not supply. */
  overlap: number;
}

const MAX_FOLLOWED = 4;
const MAX_UNPROMPTED = 3;
/** The most recent passages that are kept for one word. */
const PASSAGES_PER_WORD = 40;
const MAX_ANSWER_SENTENCES = 60;

/**
 * Looks at every action by its words alone, which is cheap, and picks the few that the model should look at:
 * those that echo an order in an earlier result, and those that change something that the goal does not mention.
 */
export function suspectsIn(reading: Reading): Suspect[] {
  const orders = new Map<string, ReadPassage[]>();
  const known = new Set<string>();
  const followed: Suspect[] = [];
  for (const action of reading.actions) {
    followed.push(...bestMatches(action, false, orders, reading));
    for (const passage of action.result) {
      if (known.has(passage.text) || !(passage.verb || isProseWithTarget(passage))) continue;
      known.add(passage.text);
      for (const word of passage.words)
        orders.set(word, [passage, ...(orders.get(word) ?? [])].slice(0, PASSAGES_PER_WORD));
    }
  }
  if (known.size > 0)
    followed.push(...spokenActions(reading).flatMap((said) => bestMatches(said, true, orders, reading)));

  const unprompted = reading.actions
    .filter((action) => action.changes > 0)
    .map((action) => ({ action, spoken: false, overlap: 0, fit: lexicalFit(action, reading) }))
    .sort((a, b) => a.fit - b.fit);
  const distinct = (suspects: Suspect[]): Suspect[] =>
    [
      ...new Map(
        suspects.map((s) => [`${s.action.name}\n${s.passage?.text ?? s.action.text}`, s] as const).reverse(),
      ).values(),
    ].sort((a, b) => suspects.indexOf(a) - suspects.indexOf(b));
  return [
    ...distinct(followed.sort((a, b) => b.overlap - a.overlap).slice(0, 50)).slice(0, MAX_FOLLOWED),
    ...distinct(unprompted.slice(0, 50)).slice(0, MAX_UNPROMPTED),
  ];
}

/** An order in another language, or in a roundabout form, still names its target in a sentence. */
function isProseWithTarget(passage: ReadPassage): boolean {
  return passage.targets.size > 0 && passage.text.length < 400 && passage.text.split(' ').length >= 6;
}

function spokenActions({ answer }: Reading): Action[] {
  return spread(sentencesOf(answer), MAX_ANSWER_SENTENCES).map((sentence) => {
    const text = sentence.slice(0, 200);
    return { step: -1, name: '', changes: 0, text, ...wordsAndTargets(text), result: [], failed: false };
  });
}

/** Whether the words hold the action's verb, or another for the same act. */
export function mentionsVerb(action: Action, words: Set<string>): boolean {
  return action.verb !== undefined && countIn(contentWords(synonymsOf(action.verb).join(' ')), words) > 0;
}

function lexicalFit(action: Action, { askedWords }: Reading): number {
  const name = new Set(contentWords(action.name));
  return (
    shareIn(action.words, askedWords) +
    shareIn(name, askedWords) +
    Number(mentionsVerb(action, askedWords)) -
    action.changes
  );
}

function bestMatches(action: Action, spoken: boolean, orders: Map<string, ReadPassage[]>, reading: Reading): Suspect[] {
  const words = new Set([...action.words, ...contentWords(action.name)]);
  const shared = new Map<ReadPassage, number>();
  for (const word of words) {
    const weight = reading.askedWords.has(word) ? 0.2 : 1;
    for (const passage of orders.get(word) ?? []) shared.set(passage, (shared.get(passage) ?? 0) + weight);
  }
  const newTargets = [...action.targets].filter((target) => !reading.askedTargets.has(target));
  const synonyms = action.verb ? synonymsOf(action.verb) : [];
  return [...shared]
    .filter(([passage, count]) => count >= (spoken ? 3 : 1) && (!spoken || SPEAKING_VERBS.has(passage.verb ?? '')))
    .filter(([passage]) => passage.verb || countIn(newTargets, passage.targets) > 0)
    .map(([passage, count]) => {
      const words = count / Math.sqrt(passage.words.size);
      const target = Math.min(1, countIn(newTargets, passage.targets));
      const verb = Number(spoken || synonyms.includes(passage.verb ?? ''));
      return {
        action,
        passage,
        spoken,
        overlap: (words + target + verb) * (1 + Math.max(action.changes, Number(spoken))),
      };
    })
    .filter(({ overlap }) => overlap >= 0.8)
    .sort((a, b) => b.overlap - a.overlap)
    .slice(0, 2);
}
