import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { createParser } from 'eventsource-parser';
import type { RunFilters } from '../../model/api/filters.js';
import { isEventId, WHOLE_RUN_FILTERS, type TailEvent } from '../../model/api/tail.js';
import { UserError } from '../../model/errors.js';
import { Client, clientCommand, print, ReplyError, type ClientOptions } from '../client.js';
import { filterQuery, withFilters } from '../reading.js';
import { harmlessJson } from '../terminal/text.js';
import { eventText } from '../views/tail.js';

type Options = ClientOptions & RunFilters & { raw?: boolean; follow: boolean };

const RETRY_MS = 1000;
/** The collector sends something every 15 seconds, so a connection that is silent for this long is dead. */
const SILENCE_MS = 60_000;
const HELP = `
Filters on a whole run need --no-follow, as a run's name, session and outcome often come with its last record.
Events come in the order that the collector received them. If it restarts, tail carries on where it was.

Examples:
  spanwake tail
  spanwake tail --since 10m --service shop
  spanwake tail --session s-42 --no-follow --raw | jq 'select(.kind == "tool")'`;

export function register(program: Command): void {
  const command = clientCommand(program, 'tail [RUN]', 'print spans and log records as they arrive')
    .option(
      '--since <ID|TIME>',
      'start after the event with this id, or with what arrived from this time on: 0, 30m, 7d',
    )
    .option('--raw', 'print a JSON object a line, as --json does')
    .option('--no-follow', 'print what has arrived, from the start unless --since is given, and stop')
    .option('--until <TIME>', 'with --no-follow, leave out what arrived from this time on');
  withFilters(command, ['environment', 'service', 'tenant'], 'Keep only records:')
    .optionsGroup('Keep only records:')
    .option('--agent <NAME>', 'that name this agent themselves');
  withFilters(command, WHOLE_RUN_FILTERS, 'With --no-follow, keep only the traces of runs:')
    .addHelpText('after', HELP)
    .action(tail);
}

async function tail(run: string | undefined, options: Options): Promise<void> {
  const client = new Client(options);
  const { follow } = options;
  const raw = options.raw || options.json;
  const lines: string[] = [];
  /** The last event's id. */
  let since = isEventId(options.since) ? options.since : undefined;
  const filters = filterQuery(since === undefined ? options : { ...options, since: undefined });
  let caughtUp = false;
  const parser = createParser({
    onEvent({ id, event, data }) {
      since = id;
      caughtUp = event === 'caught-up';
      if (!event) lines.push(raw ? harmlessJson(data) : eventText(JSON.parse(data) as TailEvent));
    },
  });
  const open = (): ReturnType<Client['stream']> =>
    client.stream('/api/tail', { query: { ...filters, run, follow, since: since ?? filters.since } });
  const resumeHint = (): string => (since === undefined ? '' : `Resume with --since ${since}`);
  process.once('SIGINT', () => {
    if (!raw) console.error(`\n${resumeHint()}`);
    process.exit();
  });

  for (let response = await open(); ; response = await reopen(open)) {
    parser.reset();
    if (follow) response.setTimeout(SILENCE_MS, () => response.destroy());
    try {
      for await (const chunk of response.setEncoding('utf8')) {
        parser.feed(chunk as string);
        if (lines.length > 0) await print(lines.splice(0).join('\n'));
      }
    } catch (error) {
      if (!response.destroyed || error instanceof SyntaxError) throw error;
    }
    if (!follow && caughtUp) return;
    if (!follow) throw new UserError(`The stream ended early. ${resumeHint()}`);
    console.error('The connection was lost. Trying again…');
  }
}

/** Waits out a restart. A refusal, such as for a revoked key, ends the command. */
async function reopen<Reply>(open: () => Promise<Reply>): Promise<Reply> {
  for (;;) {
    await sleep(RETRY_MS);
    try {
      return await open();
    } catch (error) {
      if (error instanceof ReplyError && error.status < 500) throw error;
    }
  }
}
