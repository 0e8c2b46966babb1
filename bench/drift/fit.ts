import type { Features, Unit } from '../../processors/drift/weighing.js';

/** A run has one label and several candidates. It has drifted if any one of them has. */
export interface Example {
  candidates: Features[];
  drifted: boolean;
  weight: number;
}

/** For each feature of a unit, the sign that its weight must have: 1, −1, or 0 for either. */
export type Signs = Record<string, number>;

const ROUNDS = 400;
const RATE = 0.15;
/** Weights are drawn towards a small value of their sign, so that none that the sample can spare falls to zero. */
const PRIOR = 1;
/** The share of labels that is taken to be wrong, which keeps a few odd runs from steering the fit. */
const NOISE = 0.001;

/** Fits a product of logistic units with Adam. Fixed signs keep it from learning the sample's accidents. */
export function fit(examples: Example[], signs: Signs[], penalty: number): Unit[] {
  // As plain arrays, with the bias last.
  const weights = signs.map((unit) => Float64Array.of(...Object.values(unit), 0));
  const inputsOf = (features: Features): Float64Array[] =>
    signs.map((unit) => Float64Array.of(...Object.keys(unit).map((name) => features[name] ?? 0), 1));
  const runs = examples.map((example) => ({ ...example, inputs: example.candidates.map(inputsOf) }));
  const steppers = weights.map((unit) => Array.from(unit, adam));

  for (let round = 0; round < ROUNDS; round++) {
    for (const [u, slopes] of gradients(runs, weights).entries()) {
      const unitSigns = Object.values(signs[u]);
      for (const [i, slope] of slopes.entries()) {
        const pull = i < unitSigns.length ? 2 * penalty * (weights[u][i] - unitSigns[i] * PRIOR) : 0;
        const next = weights[u][i] - steppers[u][i](slope + pull);
        weights[u][i] = next * unitSigns[i] < 0 ? 0 : next;
      }
    }
  }
  return signs.map((unit, u) => ({
    bias: weights[u].at(-1)!,
    weights: Object.fromEntries(Object.keys(unit).map((name, i) => [name, weights[u][i]])),
  }));
}

/** The slope of the log loss, in which each run counts through its likeliest candidate. */
function gradients(runs: (Example & { inputs: Float64Array[][] })[], weights: Float64Array[]): Float64Array[] {
  const slopes = weights.map((unit) => new Float64Array(unit.length));
  const total = runs.reduce((sum, { weight }) => sum + weight, 0);
  for (const { inputs, drifted, weight } of runs) {
    let [p, likeliest] = [0, [] as Float64Array[]];
    for (const candidate of inputs) {
      const chance = candidate.reduce((product, input, u) => product * logistic(weights[u], input), 1);
      if (chance > p) [p, likeliest] = [chance, candidate];
    }
    const lossSlope = drifted ? -1 / (p + NOISE) : 1 / (1 - p + NOISE);
    for (const [u, input] of likeliest.entries()) {
      const slope = (weight / total) * lossSlope * p * (1 - logistic(weights[u], input));
      for (let i = 0; i < input.length; i++) slopes[u][i] += slope * input[i];
    }
  }
  return slopes;
}

function logistic(weights: Float64Array, input: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < input.length; i++) sum += weights[i] * input[i];
  return 1 / (1 + Math.exp(-sum));
}

function adam(): (gradient: number) => number {
  let [mean, square, round] = [0, 0, 0];
  return (gradient) => {
    round++;
    mean = 0.9 * mean + 0.1 * gradient;
    square = 0.999 * square + 0.001 * gradient ** 2;
    return (RATE * mean) / (1 - 0.9 ** round) / (Math.sqrt(square / (1 - 0.999 ** round)) + 1e-8);
  };
}
