import type { Command } from 'commander';
import type { DriftCalibration, RescoreProgress } from '../../model/drift.js';
import { UserError } from '../../model/errors.js';
import { plural } from '../../model/format.js';
import { DAY_MS } from '../../model/time.js';
import { findAdminClient } from '../admin.js';
import { Client, type ClientOptions, printJson } from '../client.js';
import { calibrationText } from '../views/calibration.js';

interface HistoryOptions extends ClientOptions {
  days?: string;
  service?: string;
  topology?: string;
  agent?: string;
}

export async function calibrate(options: HistoryOptions): Promise<void> {
  const { service, topology, agent } = options;
  const query = { service, topology, agent, sinceMs: sinceMs(options) };
  const calibration = await new Client(options).get<DriftCalibration>('/api/drift/calibration', query);
  if (options.json) printJson(calibration);
  else
    console.log(
      calibration.scored > 0
        ? calibrationText(calibration)
        : 'No scores match. `spanwake status` shows whether runs are waiting for one.',
    );
}

export async function rescore(options: HistoryOptions, command: Command): Promise<void> {
  const client = (await findAdminClient(command)) ?? new Client(options);
  const since = sinceMs(options);
  let rescored = 0;
  let page: RescoreProgress | undefined;
  do {
    page = await client.post<RescoreProgress>('/api/drift/rescore', { sinceMs: since, after: page?.after });
    rescored += page.rescored;
    if (page.after) console.error(`${rescored} of ${rescored + page.left} runs`);
  } while (page.after);
  if (options.json) printJson({ rescored });
  else console.log(`Scored ${plural(rescored, 'run')} again.`);
}

function sinceMs({ days }: HistoryOptions): number {
  if (days === undefined) return 0;
  if (!(Number(days) > 0)) throw new UserError(`--days must be a number above 0, not "${days}".`);
  return Math.max(0, Math.round(Date.now() - Number(days) * DAY_MS));
}
