import type { Command } from 'commander';
import { loadConfiguration } from '../../server/config/load.js';
import { schemaScript } from '../../storage/schema/script.js';
import { withSettings } from '../settings-options.js';

export function register(program: Command): void {
  const command = program
    .command('schema')
    .description('print the tables, views and grants that a ClickHouse server needs');
  withSettings(command, ['database']).action((flags: Record<string, unknown>) => {
    process.stdout.write(schemaScript(loadConfiguration(flags).settings.database));
  });
}
