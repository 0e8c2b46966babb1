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

/** Makes each of these logins see its one tenant and no other. A login with no tenant sees nothing. */
export async function confineLogins(database: Database, tenantOf: Map<string, string | undefined>): Promise<void> {
  if (tenantOf.size === 0) return;
  const granted = await database.rows<{ login: string; tenant: string }>(
    'SELECT login, tenant FROM logins FINAL WHERE granted',
  );
  const missing = new Map(tenantOf);
  const changes: object[] = [];
  for (const { login, tenant } of granted.filter((row) => tenantOf.has(row.login))) {
    if (tenantOf.get(login) === tenant) missing.delete(login);
    else changes.push({ login, tenant, granted: false });
  }
  for (const [login, tenant] of missing) if (tenant !== undefined) changes.push({ login, tenant, granted: true });
  if (changes.length > 0) await database.insert('logins', changes);
}
