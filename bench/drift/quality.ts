import { THRESHOLDS } from '../../model/drift.js';
import { auroc, caughtAt, type Scored, shareAbove, withInterval } from './statistics.js';
import { tfIdfDistance } from './tf-idf.js';
import type { Measured, SetName } from './training.js';

const SETS: SetName[] = ['answers', 'agentdojo', 'unwrapped', 'agentrx', 'scenarios', 'swapped', 'wandering'];
const PUBLIC_SETS: SetName[] = ['answers', 'agentdojo', 'agentrx'];

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const fraction = (value: number): string => value.toFixed(4);

function figure(runs: Scored[], of: (runs: Scored[]) => number, format: (value: number) => string): string {
  const [value, low, high] = withInterval(runs, of);
  return Number.isFinite(value) ? `${format(value)} (${format(low)}-${format(high)})` : '';
}

/** Prints how well the scores part drifted runs from good ones, and what each threshold flags. */
export function printQuality(measured: Measured[], scores: number[]): void {
  const all = measured.map(({ set, row, signals }, i) => ({ ...row, set, signals, score: scores[i] }));
  const ranking: Record<string, object> = {};
  const flagged: Record<string, object> = {};
  const addFlagged = (name: string, runs: Scored[]): void => {
    const columns = Object.values(THRESHOLDS).map((limit) => [
      `above ${limit}`,
      figure(runs, (some) => shareAbove(some, limit), percent),
    ]);
    flagged[name] = { runs: runs.length, ...Object.fromEntries(columns) };
  };
  for (const set of SETS) {
    const runs = all.filter((run) => run.set === set);
    if (runs.length === 0) continue;
    const baseline = (of: (run: (typeof all)[number]) => number): string =>
      fraction(auroc(runs.map((run) => ({ ...run, score: of(run) }))));
    if (runs.some(({ drifted }) => !drifted))
      ranking[set] = {
        'score: AUROC': figure(runs, auroc, fraction),
        'caught at 5% false alarms': figure(runs, (some) => caughtAt(some, 0.05), percent),
        'distance: AUROC': baseline(({ signals }) => signals.distance ?? 0),
        'TF-IDF: AUROC': baseline(tfIdfDistance(runs)),
        'tool calls: AUROC': baseline(({ steps = [] }) => steps.filter(({ role }) => role === 'tool').length),
      };
    for (const kind of [...new Set(runs.map((run) => run.kind))].sort()) {
      const ofKind = runs.filter((run) => run.kind === kind);
      addFlagged(`${set}: ${kind} (${ofKind[0].drifted ? 'drifted' : 'good'})`, ofKind);
    }
  }
  addFlagged(
    'all good runs of the public sets',
    all.filter(({ set, drifted }) => PUBLIC_SETS.includes(set) && !drifted),
  );
  console.table(ranking);
  console.table(flagged);
}
