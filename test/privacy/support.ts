import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../model/time.js';
import type { TestCollector } from '../support/collector.js';
import { T0 } from '../support/otlp.js';
import { asOwner } from '../support/owner.js';

const NOW = Date.now();

/** The `at` of a span that began this many days ago. */
export const daysAgo = (days: number) => NOW - days * DAY_MS - T0;

export const said = (role: string, content: string) => JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);

/** The tables that hold this text in any column of any row, expired and superseded rows included. */
export function tablesHolding(collector: TestCollector, text: string) {
  return asOwner(collector, async (database) => {
    const tables = await database.rows<{ name: string }>(
      "SELECT name FROM system.tables WHERE database = 'spanwake' AND engine LIKE '%MergeTree' ORDER BY name",
    );
    const found: string[] = [];
    for (const { name } of tables) {
      const query = `SELECT 1 FROM ${name} WHERE position(formatRow('TSV', *), {text:String}) > 0 LIMIT 1`;
      if ((await database.rows(query, { text })).length > 0) found.push(name);
    }
    return found;
  });
}

/** The files in a folder that hold this text uncompressed. */
export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => {
      try {
        return readFileSync(path).includes(text);
      } catch {
        // A merge has just replaced it.
        return false;
      }
    });
}

/** Every row of every view, as one text. */
export async function allViews(collector: TestCollector) {
  const views = await collector.sql("SELECT name FROM system.tables WHERE database = 'spanwake'");
  const rows = await Promise.all(views.map(({ name }) => collector.sql(`SELECT * FROM ${name}`)));
  return JSON.stringify(rows);
}
