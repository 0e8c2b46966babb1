import { setTimeout as sleep } from 'node:timers/promises';
import { onEveryNode } from './cluster.js';
import { LONG_QUERY, type Database } from './database.js';
import { mutate } from './mutation.js';
import { FORMAT_1_TABLES } from './schema/format-1/index.js';

/** For each table, the condition on the rows to erase, beside their tenant. */
export type Doomed = Record<string, string>;

const REMOVAL_PATIENCE_MS = 30_000;

/** Keys and logins are not a tenant's data. Links go last, as they are how the rest is found after a failure. */
export const TENANT_TABLES = FORMAT_1_TABLES.filter(({ columns }) => columns.trimStart().startsWith('tenant '))
  .map(({ name }) => name)
  .sort((a, b) => Number(a === 'links') - Number(b === 'links'));

export async function countDoomed(database: Database, tenant: string, doomed: Doomed, table: string): Promise<number> {
  if (!doomed[table]) return 0;
  const query = `SELECT toFloat64(count()) AS count FROM ${table} FINAL WHERE ${where(doomed[table])}`;
  const [{ count }] = await database.rows<{ count: number }>(query, { tenant }, LONG_QUERY);
  return count;
}

export async function erase(database: Database, tenant: string, doomed: Doomed): Promise<void> {
  for (const table of TENANT_TABLES.filter((name) => doomed[name])) {
    const rows = `WHERE ${where(doomed[table])}`;
    if ((await database.rows(`SELECT 1 FROM ${table} ${rows} LIMIT 1`, { tenant }, LONG_QUERY)).length === 0) continue;
    await mutate(database, table, `DELETE ${rows}`, { tenant });
  }
}

/** Waits until the parts that have been replaced so far are deleted. False when that cannot be seen. */
export async function waitForRemoval(database: Database): Promise<boolean> {
  const replaced = async (): Promise<string[]> => {
    const query = `
      SELECT concat(table, '/', name) AS part, _state
      FROM system.parts
      WHERE database = currentDatabase() AND _state IN ('Outdated', 'Deleting')`;
    const byNode = await onEveryNode(database, (node) => node.rows<{ part: string }>(query));
    return byNode.flatMap((rows, node) => rows.map(({ part }) => `${node}/${part}`));
  };
  try {
    const waitingFor = new Set(await replaced());
    for (const began = Date.now(); Date.now() - began < REMOVAL_PATIENCE_MS; await sleep(250)) {
      if (!(await replaced()).some((part) => waitingFor.has(part))) return true;
    }
  } catch {
    // An account on a shared server may not read system.parts.
  }
  return false;
}

function where(condition: string): string {
  return `tenant = {tenant:String} AND (${condition})`;
}
