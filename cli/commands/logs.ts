import { Option, type Command } from 'commander';
import type { RunFilters } from '../../model/api/filters.js';
import type { RunLog } from '../../model/api/log.js';
import type { RunSummary } from '../../model/api/runs.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { filterQuery, firstItems, limitOption, noRuns, runPath, withFilters } from '../reading.js';
import { dim } from '../terminal/style.js';
import { wrap } from '../terminal/width.js';
import { logMarkdown, logText } from '../views/log.js';

type Options = ClientOptions & RunFilters & { limit: number; format: 'text' | 'markdown'; runId?: string };

const HELP = `
Without RUN it tells of the latest runs that pass the filters, oldest first.

Examples:
  spanwake logs 3f9a
  spanwake logs --session s-42 --format markdown > report.md`;

export function register(program: Command): void {
  withFilters(clientCommand(program, 'logs [RUN]', "tell what happened, in order, with each gate's verdict and reason"))
    .option('--run-id <RUN>', 'the same as RUN')
    .addOption(limitOption('how many runs', 5))
    .addOption(new Option('--format <FORMAT>', 'how to print it').choices(['text', 'markdown']).default('text'))
    .addHelpText('after', HELP)
    .action((run: string | undefined, options: Options) => logs(run ?? options.runId, options));
}

async function logs(given: string | undefined, options: Options): Promise<void> {
  const client = new Client(options);
  const { items, more } =
    given === undefined
      ? await firstItems<RunSummary>(client, '/api/runs', filterQuery(options), options.limit)
      : { items: [{ runId: given, tenant: options.tenant }], more: false };
  const runs: RunLog[] = [];
  for (const { runId, tenant } of items.toReversed()) runs.push(await client.get(runPath(runId, '/log'), { tenant }));

  if (options.json) return printJson({ runs, more });
  if (runs.length === 0) return console.log(wrap(noRuns(options, client)));
  const markdown = options.format === 'markdown';
  const note = more ? [(markdown ? String : dim)('There are earlier runs: raise --limit, or add a filter.')] : [];
  console.log([...note, ...runs.map(markdown ? logMarkdown : logText)].join('\n\n'));
}
