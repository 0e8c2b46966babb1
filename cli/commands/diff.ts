import type { Command } from 'commander';
import type { RunDiff } from '../../model/diff.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { withFilters } from '../reading.js';
import { diffText } from '../views/diff.js';

const HELP = `
A and B are run ids, trace ids or unique prefixes. A step is marked ~ if it changed, - if only A has it, + if only B has.

Example:
  spanwake diff 3f9a 77c0`;

export function register(program: Command): void {
  withFilters(clientCommand(program, 'diff <A> <B>', 'compare two runs, step by step'), ['tenant'])
    .addHelpText('after', HELP)
    .action(async (a: string, b: string, options: ClientOptions & { tenant?: string }) => {
      const diff = await new Client(options).get<RunDiff>('/api/diff', { a, b, tenant: options.tenant });
      if (options.json) printJson(diff);
      else console.log(diffText(diff));
    });
}
