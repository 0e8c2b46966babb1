// What the commands that read runs have in common.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { FILTERS, parseTime, type Page, type RunFilters } from '../model/api/filters.js';
import type { RunSummary } from '../model/api/runs.js';
import { UserError } from '../model/errors.js';
import type { Client, Query } from './client.js';

type FilterName = keyof RunFilters;

const FILTER_NAMES = Object.keys(FILTERS) as FilterName[];
const MOST_IN_PAGE = 1000;

export function withFilters(
  command: Command,
  names: readonly FilterName[] = FILTER_NAMES,
  heading = 'Keep only runs:',
): Command {
  for (const name of names) {
    const [placeholder, help] = FILTERS[name];
    command.addOption(new Option(`--${name}${placeholder && ` <${placeholder}>`}`, help).helpGroup(heading));
  }
  return command;
}

export function limitOption(help: string, usual?: number): Option {
  return new Option('-n, --limit <COUNT>', help).default(usual).argParser((text) => {
    if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
    return Number(text);
  });
}

/** Times are fixed here, so that they are in the user's zone and the same for every page. */
export function filterQuery(options: RunFilters): Query {
  const query: Query = Object.fromEntries(FILTER_NAMES.map((name) => [name, options[name]]));
  for (const name of ['since', 'until'] as const) {
    if (options[name] !== undefined) query[name] = new Date(parseTime(options[name])).toISOString();
  }
  return query;
}

function hasFilters(options: RunFilters): boolean {
  return FILTER_NAMES.some((name) => options[name] !== undefined);
}

export function runPath(run: string, rest = ''): string {
  // A URL would take these for steps in its path.
  if (/^\.{0,2}$/.test(run))
    throw new UserError(`"${run}" does not name a run. Give a run id, a trace id or a prefix.`);
  return `/api/runs/${encodeURIComponent(run)}${rest}`;
}

/** The pages of a list, up to `most` items in all. */
export async function* pages<Item>(
  client: Client,
  path: string,
  query: Query,
  most = Infinity,
  size = MOST_IN_PAGE,
): AsyncGenerator<Page<Item>> {
  let cursor: string | undefined;
  do {
    const page: Page<Item> = await client.get(path, { ...query, cursor, limit: Math.min(most, size) });
    yield page;
    most -= page.items.length;
    cursor = page.next;
  } while (cursor !== undefined && most > 0);
}

/** The first items of a list, and whether it has more. */
export async function firstItems<Item>(
  client: Client,
  path: string,
  query: Query,
  most: number,
): Promise<{ items: Item[]; more: boolean }> {
  const found = { items: [] as Item[], more: false };
  for await (const { items, next } of pages<Item>(client, path, query, most)) {
    found.items.push(...items);
    found.more = next !== undefined;
  }
  return found;
}

export function noRuns(options: RunFilters, client: Client): string {
  return hasFilters(options)
    ? 'No run matches these filters.'
    : `No runs yet. Set OTEL_EXPORTER_OTLP_ENDPOINT=${client.url.origin} in your runtime, or use \`spanwake import\`.`;
}

/** The run that was named, else the latest that passes the filters. */
export async function chooseRun(
  client: Client,
  given: string | undefined,
  options: RunFilters,
): Promise<{ runId: string; tenant?: string }> {
  if (given !== undefined) return { runId: given, tenant: options.tenant };
  const { items } = await client.get<Page<RunSummary>>('/api/runs', { ...filterQuery(options), limit: 1 });
  if (items.length === 0) throw new UserError(noRuns(options, client));
  return items[0];
}
