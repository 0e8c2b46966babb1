import type { Command } from 'commander';
import { loadConfiguration } from '../../server/config/load.js';
import { adminCommand } from '../admin.js';
import { clientCommand } from '../client.js';
import { calibrate, rescore } from '../drift/history.js';
import { fetchWithProgress, scoreFile } from '../drift/score-file.js';
import { withSettings } from '../settings-options.js';

export function register(program: Command): void {
  const drift = program.command('drift').description('score, calibrate and redo intent drift');

  withSettings(
    drift
      .command('score')
      .description('score JSON lines of {goal, steps, output}, with no collector')
      .argument('<FILE>', 'plain or .gz; - is standard input')
      .option('--json', 'print JSON lines, as it does anyway'),
    ['driftModel', 'driftThreshold', 'driftAction', 'driftRules'],
  ).action((file: string, flags: Record<string, unknown>) => scoreFile(file, loadConfiguration(flags).settings));

  clientCommand(drift, 'calibrate', 'show how your scores are spread, and what each threshold would flag')
    .option('--service <NAME>', 'only this service')
    .option('--topology <NAME>', 'only runs with this name')
    .option('--agent <NAME>', "only this agent's turns")
    .option('--days <N>', 'only runs of the last N days')
    .action(calibrate);

  adminCommand(drift, 'rescore', "score stored runs again, with the collector's present model and thresholds")
    .option('--days <N>', 'only runs of the last N days')
    .action(rescore);

  withSettings(drift.command('download').description('fetch the model ahead of time, and print its folder'), [
    'driftModel',
  ]).action(async (flags: Record<string, unknown>) => {
    console.log((await fetchWithProgress(loadConfiguration(flags).settings.driftModel)).folder);
  });
}
