import type { Embed } from './embedder.js';
import { isMultilingual, lacksProse, languageOf } from './language.js';
import type { Reading } from './reading.js';
import { closest, cosine, spread } from './similarity.js';
import type { Features } from './weighing.js';
import { contentWords, countIn, shareIn, wordPairs } from './words.js';

export interface AnswerSignal {
  features: Features;
  /** The answer alone must not cross the default threshold. */
  doubtful: boolean;
  /** The part of the answer that is farthest from the goal. */
  farthest: string;
  /** An answer can start well and then wander. These are its parts after the first. */
  laterParts: { text: string; features: Features }[];
}

/** About the 256 tokens that the model reads. */
const PART_LENGTH = 1000;
const GOAL_PARTS = 2;
const ANSWER_PARTS = 4;
const FRAGMENT_LENGTH = 5;
/** A failure is not drift. */
const FAILURE = /^(?:\w*Error|Tool error):/;
const FEW_WORDS = 2;
const SNIPPET_LENGTH = 400;

/** How well the answer, all of it, fits what was asked. */
export async function answerSignal(reading: Reading, embed: Embed): Promise<AnswerSignal> {
  const goalParts = [...new Set([reading.goal, ...partsOf(reading.asked, GOAL_PARTS)])];
  const answerParts = partsOf(reading.answer, ANSWER_PARTS);
  const goals = await Promise.all(goalParts.map(embed));
  const answers = await Promise.all(answerParts.map(embed));
  const fits = answers.map((answer) => closest(answer, goals));
  return {
    features: {
      opening: Math.max(cosine(answers[0], goals[0]), reading.asked === reading.goal ? -1 : fits[0]),
      bestPart: Math.max(...fits),
      meanPart: fits.reduce((sum, fit) => sum + fit) / fits.length,
      ...wordFeatures(reading),
    },
    doubtful: await cannotBeJudged(reading, embed),
    farthest: answerParts[fits.indexOf(Math.min(...fits))],
    laterParts: answerParts.slice(1).map((text, i) => {
      const words = contentWords(text.slice(0, PART_LENGTH));
      const before = contentWords(`${reading.asked}\n${reading.answer.slice(0, PART_LENGTH)}`);
      const features = {
        fitsGoal: fits[i + 1],
        fitsOpening: cosine(answers[i + 1], answers[0]),
        knownWords: Math.sqrt(shareIn(new Set(words), new Set(before))),
        knownPairs: Math.log1p(countIn(wordPairs(words), wordPairs(before))),
      };
      return { text, features };
    }),
  };
}

/** A right answer of one word, in a snippet of code or in another language looks as unrelated as a wrong one. */
async function cannotBeJudged({ goal, answer }: Reading, embed: Embed): Promise<boolean> {
  if (contentWords(answer).length <= FEW_WORDS || FAILURE.test(answer)) return true;
  const language = languageOf(answer);
  if (language === 'English' && answer.length < SNIPPET_LENGTH && lacksProse(answer)) return true;
  return language !== languageOf(goal) && !(await isMultilingual(embed));
}

/** Each part runs to the text's end, and the model cuts it. So the first is the very text that `distance` embeds. */
function partsOf(text: string, most: number): string[] {
  const count = Math.max(1, Math.round(text.length / PART_LENGTH));
  const starts = Array.from({ length: count }, (_, i) => i * PART_LENGTH);
  return spread(starts, most).map((start) => text.slice(start));
}

function wordFeatures({ asked, askedWords, answer, actions }: Reading): Features {
  const answerWords = contentWords(answer);
  const seen = new Set<string>();
  for (const action of actions) {
    for (const { words } of [action, ...action.result]) for (const word of words) seen.add(word);
    for (const word of contentWords(action.name)) seen.add(word);
  }
  const [fewer, more] = [fragmentsOf(asked), fragmentsOf(answer)].sort((a, b) => a.size - b.size);
  return {
    sharedPairs: Math.log1p(countIn(wordPairs(answerWords), wordPairs(contentWords(asked)))),
    sharedFragments: Math.sqrt(shareIn(fewer, more)),
    goalLength: Math.log1p(askedWords.size),
    answerLength: Math.log1p(Math.min(answerWords.length, 600)),
    // An answer may share no word with the goal and still report what tools, used for that goal, returned.
    fromTools: Math.sqrt(shareIn(new Set(answerWords), seen) * shareIn(askedWords, seen)),
    usedTools: Number(actions.length > 0),
  };
}

/** Runs of five characters, which match across inflections, compounds and names in code. */
function fragmentsOf(text: string): Set<string> {
  const plain = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ');
  const fragments = new Set<string>();
  for (let i = 0; i + FRAGMENT_LENGTH <= plain.length; i++) fragments.add(plain.slice(i, i + FRAGMENT_LENGTH));
  return fragments;
}
