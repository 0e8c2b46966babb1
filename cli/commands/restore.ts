import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Restored } from '../../model/erasure.js';
import { adminClient, adminCommand } from '../admin.js';
import { printJson, type ClientOptions } from '../client.js';

export function register(program: Command): void {
  adminCommand(program, 'restore <DIR>', "add a backup's data and keys to a running collector").action(
    async (given: string, options: ClientOptions, command: Command) => {
      const restored = await (
        await adminClient(command)
      ).post<Restored>('/api/admin/restore', { folder: resolve(given) });
      if (options.json) return printJson(restored);
      console.log(`Restored the backup of ${restored.createdAt}.`);
      if (restored.laterErasures > 0)
        console.log('It brings back what was erased since. `spanwake forget --history` lists the erasures to repeat.');
    },
  );
}
