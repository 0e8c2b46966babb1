import type { Command } from 'commander';
import type { RunFilters } from '../../model/api/filters.js';
import type { StepDetail } from '../../model/api/run-detail.js';
import { UserError } from '../../model/errors.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { chooseRun, firstItems, limitOption, runPath, withFilters } from '../reading.js';
import { dim } from '../terminal/style.js';
import { stepText } from '../views/step.js';

type Options = ClientOptions & RunFilters & { spanId?: string; runId?: string; limit: number; verbose?: boolean };

const HELP = `
It shows the model calls of one run: the one named, else the latest that passes the filters.
--agent also narrows them to that agent's calls.

Examples:
  spanwake debug --run-id 3f9a --agent planner
  spanwake debug --span-id 00f067aa0ba902b7 --verbose`;

export function register(program: Command): void {
  withFilters(clientCommand(program, 'debug [RUN]', 'show exactly what a model saw and said'))
    .option('--run-id <RUN>', 'the same as RUN')
    .option('--span-id <SPAN>', 'one span of any kind, by its id or a unique prefix')
    .addOption(limitOption('how many model calls', 20))
    .option('-v, --verbose', "add raw attributes, events and the provider's payloads")
    .addHelpText('after', HELP)
    .action((run: string | undefined, options: Options) => debug(run ?? options.runId, options));
}

async function debug(run: string | undefined, options: Options): Promise<void> {
  const { items, more } = await findSteps(new Client(options), run, options);
  const verbose = options.verbose === true;
  if (options.json)
    return printJson({ steps: verbose ? items : items.map((step) => ({ ...step, records: undefined })), more });
  if (items.length === 0) console.log(`This run has no model calls${options.agent ? ' by that agent' : ''}.`);
  items.forEach((step, index) => console.log((index > 0 ? '\n' : '') + stepText(step, verbose)));
  if (more)
    console.log(dim(`\nThere are more model calls: raise --limit${options.agent ? '' : ', or name an --agent'}.`));
}

async function findSteps(
  client: Client,
  run: string | undefined,
  options: Options,
): Promise<{ items: StepDetail[]; more: boolean }> {
  const { spanId, agent, limit } = options;
  if (spanId === undefined) {
    const { runId, tenant } = await chooseRun(client, run, options);
    return firstItems(client, runPath(runId, '/prompts'), { tenant, agent }, limit);
  }
  if (!/^[0-9a-f]{1,16}$/i.test(spanId)) throw new UserError(`--span-id takes up to 16 hex digits, not "${spanId}".`);
  const path = `${run === undefined ? '/api' : runPath(run)}/steps/${spanId}`;
  return { items: [await client.get(path, { tenant: options.tenant })], more: false };
}
