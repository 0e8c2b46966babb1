import { InvalidArgumentError, type Command } from 'commander';
import type { CollectorStatus } from '../../model/api.js';
import type { RunFilters } from '../../model/api/filters.js';
import type { RunCounts, RunSummary, SessionSummary } from '../../model/api/runs.js';
import { formatDuration, formatNumber, plural } from '../../model/format.js';
import { Client, clientCommand, printJson, type ClientOptions, type Query } from '../client.js';
import { filterQuery, firstItems, limitOption, noRuns, withFilters } from '../reading.js';
import { dim, green, red, yellow } from '../terminal/style.js';
import { harmless } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';
import { runTable, sessionTable } from '../views/run-list.js';

/** What `--fail-on` can name, and the counts that must be 0 for it. A run that is not scored yet has not passed. */
const GATES = {
  drift: { withDrift: 'drifted', pending: 'could not be scored for drift' },
  issues: { withIssues: 'had issues' },
  errors: { failed: 'ended in an error' },
  findings: { withFindings: 'had findings' },
} satisfies Record<string, Partial<Record<keyof RunCounts, string>>>;

type Gate = keyof typeof GATES;
type Options = ClientOptions & RunFilters & { limit: number; sessions?: boolean; failOn?: Gate[] };

const NOTABLE_LAG_MS = 10_000;
const HELP = `
In DRIFT, ! marks a run that drifted, and – one that sent no text to score. In COST, + marks unpriced calls.
--fail-on waits for what was sent, then checks every run that passes the filters, and not just those shown.

Examples:
  spanwake status --since 1h --issues
  spanwake status --environment ci --since 10m --fail-on drift,issues`;

export function register(program: Command): void {
  withFilters(clientCommand(program, 'status', 'list runs, newest first'))
    .addOption(limitOption('how many to show', 20))
    .option('--sessions', 'roll runs up by session')
    .option('--fail-on <LIST>', `exit with 2 if any run has: ${Object.keys(GATES).join(', ')}`, parseGates)
    .addHelpText('after', HELP)
    .action(status);
}

function parseGates(list: string, earlier: Gate[] = []): Gate[] {
  const gates = list.split(',').map((gate) => gate.trim());
  if (gates.every((gate) => Object.hasOwn(GATES, gate))) return [...new Set([...earlier, ...(gates as Gate[])])];
  throw new InvalidArgumentError(`Choose from ${Object.keys(GATES).join(', ')}, between commas.`);
}

async function status(options: Options): Promise<void> {
  const client = new Client(options);
  const query = filterQuery(options);
  const gate = options.failOn && (await checkGates(client, query, options.failOn));
  if (gate?.failures.length) process.exitCode = 2;
  const noun = options.sessions ? 'sessions' : 'runs';
  const asked = client.get<CollectorStatus>('/api/status');
  const [{ problems, lagMs }, { items, more }] = await Promise.all([
    asked,
    firstItems(client, `/api/${noun}`, query, options.limit).catch(async (error: unknown) => {
      // When ClickHouse is down, the collector's own words say more than the failed query's.
      for (const problem of (await asked).problems) console.error(harmless(problem));
      throw error;
    }),
  ]);
  if (options.json) return printJson({ [noun]: items, more, problems, gate });

  if (items.length === 0)
    console.log(wrap(options.sessions ? 'No run that matches has a session id.' : noRuns(options, client)));
  else console.log(options.sessions ? sessionTable(items as SessionSummary[]) : runTable(items as RunSummary[]));
  const notes = [
    ...(more ? [dim(`There are more ${noun}: raise --limit, or add a filter.`)] : []),
    ...(lagMs > NOTABLE_LAG_MS ? [yellow(`The collector is ${formatDuration(lagMs)} behind.`)] : []),
    ...problems.map((problem) => yellow(harmless(problem))),
    ...(gate?.failures.map((failure) => red(`Failed: ${failure}`)) ?? []),
    ...(gate?.failures.length === 0 ? [green(`Passed: ${plural(gate.runs, 'run')} checked.`)] : []),
  ];
  if (notes.length > 0) console.log(`\n${wrap(notes.join('\n'))}`);
}

async function checkGates(client: Client, query: Query, gates: Gate[]): Promise<{ runs: number; failures: string[] }> {
  await client.post('/api/flush').catch(async (error: unknown) => {
    // A flush also fails when only drift cannot be scored, which the count of pending runs tells of.
    if ((await client.get<CollectorStatus>('/api/status')).lagMs > 0) throw error;
  });
  const counts = await client.get<RunCounts>('/api/totals', query);
  const failures = gates
    .flatMap((gate) => Object.entries(GATES[gate]) as [keyof RunCounts, string][])
    .filter(([count]) => counts[count] > 0)
    .map(([count, phrase]) => `${formatNumber(counts[count])} of ${plural(counts.runs, 'run')} ${phrase}.`);
  return { runs: counts.runs, failures };
}
