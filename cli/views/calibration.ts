import type { DriftCalibration } from '../../model/drift.js';
import { plural } from '../../model/format.js';

const BAR_WIDTH = 40;

export function calibrationText({ level, scored, histogram, thresholds }: DriftCalibration): string {
  const tallest = Math.max(...histogram.map(({ count }) => count));
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const bars = histogram.map(({ upTo, count }) => {
    const bar = '█'.repeat(Math.ceil((BAR_WIDTH * count) / tallest));
    return `  ≤ ${upTo.toFixed(2)} ${String(count).padStart(8)} ${bar}`.trimEnd();
  });
  const rows = thresholds.map(({ name, threshold, flagged, expectedShare, thresholdForShare }) => [
    `${threshold.toFixed(2)} ${name}`,
    `${flagged} (${percent(flagged / scored)})`,
    percent(expectedShare),
    thresholdForShare === null ? `too few ${level}s to tell` : thresholdForShare.toFixed(3),
  ]);
  const table = [['Threshold', 'Would flag', 'Of good runs', 'That share of yours is above'], ...rows];
  return [
    `Drift scores (not distances) of ${plural(scored, level)}`,
    ...bars,
    '',
    ...table.map((cells) => `  ${cells.map((cell) => cell.padEnd(18)).join('')}`.trimEnd()),
  ].join('\n');
}
