import type { Database } from './database.js';

export type AdminAction = 'retention' | 'forget' | 'restore';

/** Records what was done to stored data. `detail` must hold nothing that was meant to be erased. */
export function logAction(database: Database, action: AdminAction, detail: object): Promise<void> {
  return database.insert('admin_log', [{ action, detail: JSON.stringify(detail) }]);
}

/** Newest first. */
export async function readActions<Detail>(
  database: Database,
  action: AdminAction,
): Promise<{ time: string; detail: Detail }[]> {
  const query = `
    SELECT toFloat64(toUnixTimestamp64Milli(time)) AS ms, detail
    FROM admin_log FINAL
    WHERE action = {action:String}
    ORDER BY time DESC`;
  const rows = await database.rows<{ ms: number; detail: string }>(query, { action });
  return rows.map(({ ms, detail }) => ({ time: new Date(ms).toISOString(), detail: JSON.parse(detail) as Detail }));
}
