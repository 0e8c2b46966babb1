import type { Database } from './database.js';

/** Lets a ClickHouse login see a tenant through the views, or stops it. It takes effect at once. */
export async function setVisibility(
  database: Database,
  logins: string[],
  tenants: Record<string, boolean>,
): Promise<void> {
  const rows = logins.flatMap((login) =>
    Object.entries(tenants).map(([tenant, granted]) => ({ login, tenant, granted })),
  );
  await database.insert('logins', rows);
}
