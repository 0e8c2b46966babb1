import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { UserError } from '../../model/errors.js';
import { Client, clientCommand, type ClientOptions } from '../client.js';
import { harmless } from '../terminal/text.js';

export function register(program: Command): void {
  clientCommand(program, 'sql <QUERY>', 'run a read-only ClickHouse query on the views; - reads it from standard input')
    .option('--format <FORMAT>', 'any ClickHouse format (default: a table on a terminal, else TabSeparatedWithNames)')
    .addHelpText('after', "\nExample:\n  spanwake sql 'SELECT agent, sum(cost_usd) FROM model_calls GROUP BY agent'")
    .action(sql);
}

async function sql(query: string, options: ClientOptions & { format?: string }): Promise<void> {
  const { isTTY } = process.stdout;
  const format =
    options.format ?? (options.json ? 'JSONEachRow' : isTTY ? 'PrettyCompactNoEscapes' : 'TabSeparatedWithNames');
  const body = query === '-' ? await text(process.stdin) : query;
  const output = await new Client(options).stream('/api/sql', { method: 'POST', query: { format }, body });
  try {
    if (isTTY) for await (const chunk of output.setEncoding('utf8')) process.stdout.write(harmless(chunk as string));
    else await pipeline(output, process.stdout, { end: false });
  } catch {
    throw new UserError('The query failed part of the way through, so its output is incomplete.');
  }
}
