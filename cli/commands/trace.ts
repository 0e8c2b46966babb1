import type { Command } from 'commander';
import type { RunFilters } from '../../model/api/filters.js';
import type { RunDetail } from '../../model/api/run-detail.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { chooseRun, runPath, withFilters } from '../reading.js';
import { traceText } from '../views/trace.js';

const HELP = `
RUN is a run id, a trace id or a unique prefix. Without it, this shows the latest run that passes the filters.

Examples:
  spanwake trace 3f9a
  spanwake trace --outcome error`;

export function register(program: Command): void {
  withFilters(
    clientCommand(program, 'trace [RUN]', "show a run's call graph, and its tokens and cost by agent and model"),
  )
    .option('--all', 'show plumbing too, such as HTTP and database spans')
    .addHelpText('after', HELP)
    .action(async (given: string | undefined, options: ClientOptions & RunFilters & { all?: boolean }) => {
      const client = new Client(options);
      const { runId, tenant } = await chooseRun(client, given, options);
      const detail = await client.get<RunDetail>(runPath(runId), { tenant });
      if (options.json) printJson(detail);
      else console.log(traceText(detail, options.all === true));
    });
}
