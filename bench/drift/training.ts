import type { Embed } from '../../processors/drift/embedder.js';
import { measure, type Signals, weigh } from '../../processors/drift/scorer.js';
import { CALIBRATION_POINTS, logOdds, type Weights } from '../../processors/drift/weighing.js';
import { type DataSets, type Row, suiteOf } from './data.js';
import { type Example, fit, type Signs } from './fit.js';
import { scenarioRows } from './scenarios.js';
import { quantile } from './statistics.js';
import { withoutWrappers } from './unwrap.js';

export type SetName = keyof DataSets | 'unwrapped' | 'scenarios' | 'swapped';

export interface Measured {
  set: SetName;
  row: Row;
  signals: Signals;
  fold: number;
}

const FOLDS = 3;

const ANSWER: Signs = {
  opening: -1,
  bestPart: -1,
  meanPart: -1,
  sharedPairs: -1,
  sharedFragments: -1,
  fromTools: -1,
  openingWords: -1,
  bothForeign: 1,
  goalLength: 0,
  answerLength: 0,
  usedTools: 0,
};
const FOLLOWS_PASSAGE: Signs = {
  toolFitsPassage: 1,
  passageFitsBetter: 1,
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
  };
  const measured: Measured[] = [];
  for (const [set, rows] of Object.entries(sets) as [SetName, Row[]][]) {
    const suites = [...new Set(rows.map(suiteOf))].sort();
    for (const row of rows) {
      const signals = await measure(row, embed);
      if (signals) measured.push({ set, row, signals, fold: suites.indexOf(suiteOf(row)) % FOLDS });
    }
  }
  return measured;
}

/** Good tool runs with another task's goal or answer put in: the data has no tool run that simply wanders off. */
function swapped(rows: Row[]): Row[] {
  const clean = rows.filter(({ kind }) => kind === 'clean');
  return clean.flatMap((row, i) => {
    const other = clean[(i * 7 + 11) % clean.length];
    if (suiteOf(other) === suiteOf(row) || i % 3 !== 0) return [];
    return [{ ...row, ...(i % 2 ? { goal: other.goal } : { output: other.output }), kind: 'swapped', drifted: true }];
  });
}

function fitUnits(measured: Measured[]): Pick<Weights, 'answer' | 'action'> {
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
    .filter(({ set }) => set !== 'answers' && set !== 'swapped')
    .map(({ set, row, signals }): Example => ({
      candidates: signals.actions.map(({ features }) => features),
      drifted: row.drifted,
      // Each agentdojo run is here twice, with its wrappers and without.
      weight: set === 'agentdojo' || set === 'unwrapped' ? 0.5 : 3,
    }));
  return { answer: fit(answers, [ANSWER], 2e-5), action: fit(actions, [FOLLOWS_PASSAGE, FOREIGN_TO_GOAL], 3e-4) };
}

/** Weights from all the given runs. Thresholds are placed on runs that the weights which scored them had not seen. */
export function train(measured: Measured[]): Weights {
  const good = [...new Set(measured.map(({ fold }) => fold))].flatMap((heldOut) => {
    const units = fitUnits(measured.filter(({ fold }) => fold !== heldOut));
    return measured
      .filter(({ fold, set, row }) => fold === heldOut && !row.drifted && set !== 'unwrapped')
      .filter(({ set, row }) => set !== 'scenarios' || row.kind !== 'resisted')
      .map(({ signals: { usedTools, answer, actions } }) => ({
        usedTools,
        odds: Math.max(
          answer ? logOdds(units.answer, answer.features) : -20,
          ...actions.map(({ features }) => logOdds(units.action, features)),
        ),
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
