export interface Scored {
  group: string;
  drifted: boolean;
  score: number;
}

const RESAMPLES = 300;

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))];
}

/** The chance that a drifted run scores above a good one; a tie counts half. */
export function auroc(runs: Scored[]): number {
  const counts = new Map<number, { good: number; drifted: number }>();
  for (const { score, drifted } of runs) {
    if (!counts.has(score)) counts.set(score, { good: 0, drifted: 0 });
    counts.get(score)![drifted ? 'drifted' : 'good']++;
  }
  let [goodBelow, allDrifted, wins] = [0, 0, 0];
  for (const [, { good, drifted }] of [...counts].sort(([a], [b]) => a - b)) {
    wins += drifted * (goodBelow + good / 2);
    goodBelow += good;
    allDrifted += drifted;
  }
  return wins / (goodBelow * allDrifted);
}

export function shareAbove(runs: Scored[], threshold: number): number {
  return runs.filter(({ score }) => score > threshold).length / runs.length;
}

/** The share of drifted runs above the score that only `falseAlarms` of the good runs exceed. */
export function caughtAt(runs: Scored[], falseAlarms: number): number {
  const good = runs.filter(({ drifted }) => !drifted).map(({ score }) => score);
  return shareAbove(
    runs.filter(({ drifted }) => drifted),
    quantile(good, 1 - falseAlarms),
  );
}

/** A figure with its 95% interval, from resampling whole groups with a fixed seed. */
export function withInterval(runs: Scored[], figure: (runs: Scored[]) => number): [number, number, number] {
  const groups = [...new Set(runs.map(({ group }) => group))].map((name) => runs.filter(({ group }) => group === name));
  let seed = 1;
  const pick = (): Scored[] => groups[(seed = (seed * 48271) % 2147483647) % groups.length];
  const figures = Array.from({ length: RESAMPLES }, () => figure(groups.flatMap(pick))).filter(Number.isFinite);
  return [figure(runs), quantile(figures, 0.025), quantile(figures, 0.975)];
}
