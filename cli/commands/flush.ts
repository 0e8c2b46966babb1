import type { Command } from 'commander';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';

export function register(program: Command): void {
  clientCommand(program, 'flush', 'wait until all that was acknowledged is stored, analysed and scored').action(
    async (options: ClientOptions) => {
      const reply = await new Client(options).post('/api/flush');
      if (options.json) printJson(reply);
      else console.log('Everything that was acknowledged is stored, analysed and scored.');
    },
  );
}
