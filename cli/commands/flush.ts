import type { Command } from 'commander';
import type { FlushReply } from '../../model/api.js';
import { UserError } from '../../model/errors.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';

export function register(program: Command): void {
  clientCommand(program, 'flush', 'wait until all that was acknowledged is stored, analysed and scored').action(
    async (options: ClientOptions) => {
      const reply = await new Client(options).post<FlushReply>('/api/flush');
      if (options.json) printJson(reply);
      if (reply.setAsideBytes > 0)
        throw new UserError('Some records are set aside: `spanwake set-aside` lists them. All the rest is stored.');
      if (!options.json) console.log('Everything that was acknowledged is stored, analysed and scored.');
    },
  );
}
