import { parseJson } from '../../model/json.js';
import { UserError } from '../../model/errors.js';
import { clip } from '../../model/format.js';
import { VIEWS } from '../../storage/schema/views/index.js';
import type { Client } from '../client.js';
import { fitting, LONGEST_REPLY } from './bounded.js';

export const SQL_HELP = `Run one read-only ClickHouse query. Long results are cut, so aggregate or use LIMIT.
The views are ${VIEWS.map((view) => view.name).join(', ')}. DESCRIBE a view for its columns and their meanings.
For tokens and cost across runs, sum model_calls.`;

const TIMEOUT_MS = 50_000;
const LONGEST_ROW = 4000;

/** It hangs up once it has a reply's worth, which stops the query. */
export async function sqlRows(client: Client, query: string): Promise<{ rows: unknown[]; more: boolean }> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let output = '';
  try {
    const request = { method: 'POST', query: { format: 'JSONEachRow' }, body: query, signal } as const;
    for await (const chunk of (await client.stream('/api/sql', request)).setEncoding('utf8')) {
      if ((output += chunk as string).length > 10 * LONGEST_REPLY) break;
    }
  } catch (error) {
    if (signal.aborted) throw new UserError(`The query took over ${TIMEOUT_MS / 1000} seconds. Filter on a time.`);
    throw error instanceof UserError ? error : new UserError('The query failed part of the way through.');
  }
  const lines = output.split('\n').filter(Boolean);
  const rows = fitting(lines.map(rowOf), LONGEST_REPLY - 100);
  return { rows, more: rows.length < lines.length || output.length > 10 * LONGEST_REPLY };
}

/** Text for a row that is too long, or in a format that the query chose. Digits that a double would round stay text. */
function rowOf(line: string): unknown {
  if (line.length > LONGEST_ROW) return `${clip(line, LONGEST_ROW)} [cut]`;
  const exact = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  return parseJson(exact) ?? line;
}
