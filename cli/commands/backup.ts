import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { BackupInfo } from '../../model/erasure.js';
import { adminClient, adminCommand } from '../admin.js';
import { printJson, type ClientOptions } from '../client.js';

export function register(program: Command): void {
  adminCommand(
    program,
    'backup <DIR>',
    "copy the embedded engine's data to a new folder on the collector's machine",
  ).action(async (given: string, options: ClientOptions, command: Command) => {
    const folder = resolve(given);
    const info = await (await adminClient(command)).post<BackupInfo>('/api/admin/backup', { folder });
    if (options.json) printJson({ ...info, folder });
    else console.log(`Backed up to ${folder}. Retention and \`spanwake forget\` do not reach that copy.`);
  });
}
