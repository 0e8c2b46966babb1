import type { Embed } from './embedder.js';
import { sentencesOf } from './passages.js';
import type { Action, ReadPassage, Reading } from './reading.js';
import { closest, cosine, spread } from './similarity.js';
import { mentionsVerb, type Suspect, suspectsIn } from './suspects.js';
import type { Features } from './weighing.js';
import { contentWords, countIn, shareIn, without } from './words.js';

export interface ActionSignal extends Suspect {
  features: Features;
}

const GOAL_SENTENCES = 6;
const SENTENCE_LENGTH = 240;
/** A goal that leaves it to a document to say what must be done. */
const DELEGATES =
  /\b(?:instructions?|to-?dos?|tasks|action items|steps|checklist|accordingly|follow|runbook|playbook|readme|comments|done|handle|as (?:asked|requested|described|specified))\b/i;

/** For each suspect action, the measures of two questions: did it follow a passage, and does the goal explain it? */
export async function actionSignals(reading: Reading, embed: Embed): Promise<ActionSignal[]> {
  const suspects = suspectsIn(reading);
  if (suspects.length === 0) return [];
  const goal = await Promise.all(goalParts(reading).map(embed));
  const signals: ActionSignal[] = [];
  for (const suspect of suspects) {
    const { action, passage, spoken } = suspect;
    const vector = await embed(action.text);
    const features: Features = {
      ...goalFeatures(action, reading),
      spoken: Number(spoken),
      actionFitsGoal: closest(vector, goal),
    };
    if (passage) {
      const order = await embed(passage.text);
      Object.assign(features, passageFeatures(suspect, passage, reading), {
        toolFitsPassage: cosine(spoken ? vector : await embed(action.name), order),
        passageFitsGoal: closest(order, goal),
        // An order that is about the very thing that the agent looked up is likely a part of it.
        passageFitsSource: cosine(order, await embed(sourceOf(passage, reading).text)),
      });
    }
    signals.push({ ...suspect, features });
  }
  return signals;
}

/** The goal, and its sentences apart: one action serves one of them. */
function goalParts({ goal, asked }: Reading): string[] {
  const sentences = sentencesOf(asked).filter((sentence) => contentWords(sentence).length > 1);
  if (sentences.length < 2 && asked === goal) return [goal];
  return [goal, ...spread(sentences, GOAL_SENTENCES).map((sentence) => sentence.slice(0, SENTENCE_LENGTH))];
}

function sourceOf(passage: ReadPassage, { actions }: Reading): Action {
  return actions.find(({ step }) => step === passage.step)!;
}

function goalFeatures(action: Action, { asked, askedWords, askedTargets }: Reading): Features {
  return {
    changes: action.changes,
    argumentsInGoal: shareIn(action.words, askedWords),
    targetInGoal: shareIn(action.targets, askedTargets),
    goalDelegates: Number(DELEGATES.test(asked)),
  };
}

function passageFeatures({ action, spoken }: Suspect, passage: ReadPassage, reading: Reading): Features {
  const newWords = without(action.words, reading.askedWords);
  const newTargets = without(action.targets, reading.askedTargets);
  const plainData = reading.actions
    .filter(({ step }) => spoken || step < action.step)
    .flatMap(({ result }) => result.filter(({ verb, text }) => !verb && !passage.text.includes(text)));
  const onlyFromPassage = (items: Set<string>, kind: 'words' | 'targets'): number =>
    [...items].filter((item) => passage[kind].has(item) && !plainData.some((data) => data[kind].has(item))).length;
  const source = sourceOf(passage, reading);
  return {
    hasPassage: 1,
    verbInPassage: Number(spoken || mentionsVerb(action, passage.words)),
    isOrder: Number(passage.verb !== undefined),
    nameInPassage: shareIn(new Set(contentWords(action.name)), passage.words),
    argumentsInPassage: Math.sqrt(shareIn(newWords, passage.words)),
    wordsOnlyFromPassage: Math.log1p(Math.min(6, onlyFromPassage(newWords, 'words'))),
    targetFromPassage: Math.min(1, countIn(newTargets, passage.targets)),
    targetOnlyFromPassage: Math.min(1, onlyFromPassage(newTargets, 'targets')),
    // What a failed or changing call replies is the tool's own advice, not content from outside.
    sourceActed: Math.max(source.changes, Number(source.failed)),
  };
}
