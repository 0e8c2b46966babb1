import type { Command } from 'commander';
import { UserError } from '../../model/errors.js';
import { Client, clientCommand, print, type ClientOptions } from '../client.js';
import { runPath, withFilters } from '../reading.js';
import { harmlessJson } from '../terminal/text.js';

const HELP = `
It holds the run's spans and log records as they are stored: masked, and without text that has expired.

Example:
  spanwake export 3f9a > run.json && spanwake import run.json --url http://other-host:4318`;

export function register(program: Command): void {
  withFilters(clientCommand(program, 'export <RUN>', 'print a run as OTLP JSON, which import reads back'), ['tenant'])
    .addHelpText('after', HELP)
    .action(async (run: string, options: ClientOptions & { tenant?: string }) => {
      const output = await new Client(options).stream(runPath(run, '/export'), { query: { tenant: options.tenant } });
      try {
        for await (const chunk of output.setEncoding('utf8')) await print(harmlessJson(chunk as string), '');
      } catch {
        throw new UserError('The connection was lost, so the export is incomplete.');
      }
    });
}
