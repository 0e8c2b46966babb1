// What the reads share in turning ClickHouse's rows into the API's objects.
import { parseJson } from '../model/json.js';
import type { Page } from '../model/api/filters.js';
import { Refusal } from '../model/errors.js';
import type { Usage } from '../model/run.js';
import { USAGE_FIELDS } from '../model/usage.js';
import { snakeCase } from '../model/format.js';

/** Milliseconds since the epoch, to the microsecond. */
export function inMs(time: string): string {
  return `toUnixTimestamp64Micro(${time}) / 1e3`;
}

/** Selects the fields of a `Usage`. They are floats because some servers quote 64-bit integers in JSON. */
export function selectUsage(aggregate = ''): string {
  return USAGE_FIELDS.map((field) => `toFloat64(${aggregate}(${snakeCase(field)})) AS ${field}`).join(', ');
}

/** Gathers the columns of `selectUsage` into one field. */
export function nestUsage<Row extends Usage>(row: Row): Omit<Row, keyof Usage> & { usage: Usage } {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens, costUsd, ...rest } = row;
  return { ...rest, usage: { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens, costUsd } };
}

/** Leaves out what is unknown, which SQL gives as NULL or as empty text. */
export function known<Row extends object>(row: Row): Row {
  const kept = {} as Row;
  for (const field in row) {
    const value = row[field];
    if (value !== null && (value !== '' || field === 'name' || field === 'runName')) kept[field] = value;
  }
  return kept;
}

/** Where a page ended: a time, and whatever orders the rows that share it. */
export type Position = [timeMs: number, ...rest: string[]];

/** `rows` was read with a limit of one more than the page holds, which is how a next page is known of. */
export function pageOf<Row>(rows: Row[], limit: number, positionOf: (last: Row, items: Row[]) => Position): Page<Row> {
  if (rows.length <= limit) return { items: rows };
  const items = rows.slice(0, limit);
  return { items, next: Buffer.from(JSON.stringify(positionOf(items[limit - 1], items))).toString('base64url') };
}

export function parseCursor(cursor: string, length: number): Position {
  const position = parseJson(Buffer.from(cursor, 'base64url').toString());
  const fits = (part: unknown, index: number): boolean => typeof part === (index === 0 ? 'number' : 'string');
  if (Array.isArray(position) && position.length === length && position.every(fits)) return position as Position;
  throw new Refusal('bad-request', 'The cursor is not valid. Pass the `next` of the page before, unchanged.');
}
