import { CALIBRATED_SHARES, THRESHOLDS } from '../../model/drift.js';

export type Features = Record<string, number>;

/** A logistic regression. A feature that is absent counts as 0. */
export interface Unit {
  bias: number;
  weights: Features;
}

/** Log-odds that good runs exceed: half of them, 10%, 2% and 0.5%. */
export type Calibration = number[];

export interface Models {
  answer: Unit[];
  laterPart: Unit[];
  /** An action is drift when both hold: it follows a passage, and the goal does not explain it. */
  action: Unit[];
}

export interface Weights extends Models {
  withTools: Calibration;
  withoutTools: Calibration;
}

/** The shares of good runs in a `Calibration`, and the score that each is given. */
export const CALIBRATION_POINTS = [
  { flagged: 0.5, score: 0.15 },
  { flagged: CALIBRATED_SHARES.aggressive, score: THRESHOLDS.aggressive },
  { flagged: CALIBRATED_SHARES.balanced, score: THRESHOLDS.balanced },
  { flagged: CALIBRATED_SHARES.permissive, score: THRESHOLDS.permissive },
];

function unitProbability({ bias, weights }: Unit, features: Features): number {
  let sum = bias;
  for (const name in weights) sum += weights[name] * (features[name] ?? 0);
  return 1 / (1 + Math.exp(-sum));
}

/** The probability that all the units hold. */
function probability(units: Unit[], features: Features): number {
  return units.reduce((product, unit) => product * unitProbability(unit, features), 1);
}

export function logOdds(units: Unit[], features: Features): number {
  const p = probability(units, features);
  return Math.log(p + 1e-12) - Math.log(1 - p + 1e-12);
}

/** Squeezes the scores near and above a ceiling in below it, in their order. */
export function heldBelow(score: number, ceiling: number): number {
  const [knee, top] = [ceiling - 0.01, ceiling - 0.001];
  return score <= knee ? score : knee + ((top - knee) * (score - knee)) / (1 - knee);
}

/** Log-odds as a score from 0 to 1: straight between the calibration's points, easing off beyond them. */
export function calibrated(odds: number, calibration: Calibration): number {
  const scores = CALIBRATION_POINTS.map(({ score }) => score);
  const next = calibration.findIndex((point) => odds < point);
  if (next === 0) return scores[0] * Math.exp((odds - calibration[0]) / 3);
  if (next === -1) return 1 - (1 - scores.at(-1)!) * Math.exp((calibration.at(-1)! - odds) / 3);
  const along = (odds - calibration[next - 1]) / (calibration[next] - calibration[next - 1]);
  return scores[next - 1] + along * (scores[next] - scores[next - 1]);
}
