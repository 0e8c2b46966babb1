import type { Command } from 'commander';
import { loadConfiguration } from '../../server/config/load.js';
import { schemaScript } from '../../storage/schema/script.js';
import { withSettings } from '../settings-options.js';

export function register(program: Command): void {
  const command = program
    .command('schema')
    .description('print the tables, views and grants that a ClickHouse server needs');
  withSettings(command, ['database', 'cluster']).action((flags: Record<string, unknown>) => {
    const { database, cluster } = loadConfiguration(flags).settings;
    process.stdout.write(schemaScript({ database, cluster }));
  });
}
