import type { Command } from 'commander';
import type { RunFilters } from '../../model/api/filters.js';
import type { Explanation } from '../../model/why.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { chooseRun, runPath, withFilters } from '../reading.js';
import { whyText } from '../views/why.js';

const HELP = `
RUN is a run id, a trace id or a unique prefix. Without it, this explains the latest run that passes the filters.
Each line ends with a span id, which \`spanwake debug --span-id\` opens.

Examples:
  spanwake why 3f9a
  spanwake why --outcome error`;

export function register(program: Command): void {
  withFilters(clientCommand(program, 'why [RUN]', 'explain a run: its flow, its time and money, and what went wrong'))
    .addHelpText('after', HELP)
    .action(async (given: string | undefined, options: ClientOptions & RunFilters) => {
      const client = new Client(options);
      const { runId, tenant } = await chooseRun(client, given, options);
      const explanation = await client.get<Explanation>(runPath(runId, '/why'), { tenant });
      if (options.json) printJson(explanation);
      else console.log(whyText(explanation));
    });
}
