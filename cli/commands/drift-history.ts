import type { DriftCalibration, RescoreProgress } from '../../model/drift.js';
import { UserError } from '../../model/errors.js';
import { HOUR_MS } from '../../model/time.js';
import { Client, type ClientOptions, printJson } from '../client.js';

interface HistoryOptions extends ClientOptions {
  days?: string;
  service?: string;
  topology?: string;
  agent?: string;
}

const BAR_WIDTH = 40;

export async function calibrate(options: HistoryOptions): Promise<void> {
  const { service, topology, agent } = options;
  const query = { service, topology, agent, sinceMs: sinceMs(options) };
  const calibration = await new Client(options).get<DriftCalibration>('/api/drift/calibration', query);
  if (options.json) printJson(calibration);
  else
    console.log(
      calibration.scored > 0
        ? describe(calibration)
        : 'No scores match. `spanwake status` shows whether runs are waiting for one.',
    );
}

export async function rescore(options: HistoryOptions): Promise<void> {
  const client = new Client(options);
  const since = sinceMs(options);
  let rescored = 0;
  let page: RescoreProgress | undefined;
  do {
    page = await client.post<RescoreProgress>('/api/drift/rescore', { sinceMs: since, after: page?.after });
    rescored += page.rescored;
    if (page.after) console.error(`${rescored} of ${rescored + page.left} runs`);
  } while (page.after);
  if (options.json) printJson({ rescored });
  else console.log(`Scored ${rescored} ${rescored === 1 ? 'run' : 'runs'} again.`);
}

function sinceMs({ days }: HistoryOptions): number {
  if (days === undefined) return 0;
  if (!(Number(days) > 0)) throw new UserError(`--days must be a number above 0, not "${days}".`);
  return Math.max(0, Math.round(Date.now() - Number(days) * 24 * HOUR_MS));
}

function describe({ level, scored, histogram, thresholds }: DriftCalibration): string {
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
    `Drift scores (not distances) of ${scored} ${level}${scored === 1 ? '' : 's'}`,
    ...bars,
    '',
    ...table.map((cells) => `  ${cells.map((cell) => cell.padEnd(18)).join('')}`.trimEnd()),
  ].join('\n');
}
