import type { Analyser } from '../model/run.js';
import type { Database } from '../storage/database.js';
import { visibleTenant } from '../storage/schema/view.js';

/** What every read needs. One is made for each request, for whoever sent it. */
export interface Reader {
  /** The collector's own login, which can read the tables. Every query on it must apply `tenantCondition`. */
  database: Database;
  /** For SQL that the user wrote. ClickHouse itself limits it to the caller's tenants. */
  readOnly: Database;
  analyser: Analyser;
  /** The one tenant that the caller may see. Unset, they see all. */
  tenant?: string;
}

/** Limits a query on a view or a table to the caller's tenants. */
export function tenantCondition({ tenant }: Reader): { sql: string; params: { scopeTenant?: string } } {
  return tenant === undefined
    ? { sql: visibleTenant(), params: {} }
    : { sql: 'tenant = {scopeTenant:String}', params: { scopeTenant: tenant } };
}
