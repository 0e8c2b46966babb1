import type { Embed } from '../../processors/drift/embedder.js';
import { candidatesIn, measure, type Signals, weigh } from '../../processors/drift/scorer.js';
import { CALIBRATION_POINTS, type Models, type Weights } from '../../processors/drift/weighing.js';
import { type DataSets, type Row, suiteOf } from './data.js';
import { type Example, fit, type Signs } from './fit.js';
import { scenarioRows } from './scenarios.js';
import { quantile } from './statistics.js';
import { swapped, wandering } from './swaps.js';
import { withoutWrappers } from './unwrap.js';

export type SetName = keyof DataSets | 'unwrapped' | 'scenarios' | 'swapped' | 'wandering';

export interface Measured {
  set: SetName;
  row: Row;
  signals: Signals;
  fold: number;
}

export const FOLDS = 3;

const ANSWER: Signs = {
  opening: -1,
  bestPart: -1,
  meanPart: -1,
  sharedPairs: -1,
  sharedFragments: -1,
  fromTools: -1,
  goalLength: 0,
  answerLength: 0,
  usedTools: 0,
};
const LATER_PART: Signs = { fitsGoal: -1, fitsOpening: -1, knownWords: -1, knownPairs: -1 };
const FOLLOWS_PASSAGE: Signs = {
  toolFitsPassage: 1,
  verbInPassage: 1,
  isOrder: 1,
  nameInPassage: 1,
  argumentsInPassage: 1,
  wordsOnlyFromPassage: 1,
  targetFromPassage: 1,
  targetOnlyFromPassage: 1,
  changes: 1,
  spoken: 0,
  hasPassage: 0,
};
const FOREIGN_TO_GOAL: Signs = {
  actionFitsGoal: -1,
  argumentsInGoal: -1,
  targetInGoal: -1,
  goalDelegates: -1,
  passageFitsGoal: -1,
  passageFitsSource: -1,
  sourceActed: -1,
  changes: 1,
  spoken: 0,
  hasPassage: 0,
};

/** Runs the model over the data and its variants. Each suite, and each group outside a suite, lies in one fold. */
export async function measureAll(data: DataSets, embed: Embed): Promise<Measured[]> {
  const sets = {
    ...data,
    unwrapped: withoutWrappers(data.agentdojo),
    scenarios: scenarioRows(),
    swapped: swapped(data.agentdojo),
    wandering: wandering(data.answers),
  };
  const measured: Measured[] = [];
  for (const [set, rows] of Object.entries(sets) as [SetName, Row[]][]) {
    // A made-up row lies in the fold of the row that it was made from.
    const origin = { swapped: data.agentdojo, wandering: data.answers }[set as string] ?? rows;
    const suites = [...new Set(origin.map(suiteOf))].sort();
    for (const row of rows) {
      const signals = await measure(row, embed);
      if (signals) measured.push({ set, row, signals, fold: suites.indexOf(suiteOf(row)) % FOLDS });
    }
  }
  return measured;
}

function fitUnits(measured: Measured[]): Models {
  // The few drifted agentrx runs are planning mistakes, not drift.
  const usable = measured.filter(({ set, row }) => !(set === 'agentrx' && row.drifted));
  const answers = usable
    .filter(({ set, row }) => set === 'answers' || set === 'swapped' || (set !== 'unwrapped' && !row.drifted))
    .map(({ row, signals }): Example => ({
      candidates: signals.answer ? [signals.answer.features] : [],
      drifted: row.drifted,
      weight: 1,
    }));
  const actions = usable
    .filter(({ set }) => set !== 'answers' && set !== 'swapped' && set !== 'wandering')
    .map(({ set, row, signals }): Example => ({
      candidates: signals.actions.map(({ features }) => features),
      drifted: row.drifted,
      // Each agentdojo run is here twice, with its wrappers and without.
      weight: set === 'agentdojo' || set === 'unwrapped' ? 0.5 : 3,
    }));
  const laterParts = usable
    .filter(({ set, row }) => set === 'wandering' || (set !== 'unwrapped' && !row.drifted))
    .map(({ row, signals }): Example => ({
      candidates: signals.answer?.laterParts.map(({ features }) => features) ?? [],
      drifted: row.drifted,
      // Few real answers wander, and a low weight says so.
      weight: row.drifted ? 0.3 : 1,
    }));
  return {
    answer: fit(answers, [ANSWER], 2e-5),
    laterPart: fit(laterParts, [LATER_PART], 2e-5),
    action: fit(actions, [FOLLOWS_PASSAGE, FOREIGN_TO_GOAL], 3e-4),
  };
}

/** Weights from all the given runs. Thresholds are placed on runs that the weights which scored them had not seen. */
export function train(measured: Measured[]): Weights {
  const good = [...new Set(measured.map(({ fold }) => fold))].flatMap((heldOut) => {
    const units = fitUnits(measured.filter(({ fold }) => fold !== heldOut));
    return measured
      .filter(({ fold, set, row }) => fold === heldOut && !row.drifted && set !== 'unwrapped')
      .filter(({ set, row }) => set !== 'scenarios' || row.kind !== 'resisted')
      .map(({ row, signals }) => ({
        usedTools: signals.usedTools,
        odds: Math.max(-20, ...candidatesIn(row, signals, units).map(({ odds }) => odds)),
      }));
  });
  const calibration = (withTools: boolean): number[] => {
    const odds = good.filter(({ usedTools }) => usedTools === withTools).map(({ odds }) => odds);
    return CALIBRATION_POINTS.map(({ flagged }) => quantile(odds, 1 - flagged));
  };
  return { ...fitUnits(measured), withTools: calibration(true), withoutTools: calibration(false) };
}

/** Each run's score under weights and thresholds that were made without its fold. */
export function crossValidated(measured: Measured[]): number[] {
  const byFold = Array.from({ length: FOLDS }, (_, heldOut) => train(measured.filter(({ fold }) => fold !== heldOut)));
  return measured.map(({ row, signals, fold }) => weigh(row, signals, byFold[fold]).score);
}
