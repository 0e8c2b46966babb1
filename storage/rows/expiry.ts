/** How long a tenant's data is kept. Unset means for ever. */
export interface Retention {
  days?: number;
  textDays?: number;
}

/** Plain data, so that it can be handed to a worker. */
export interface RetentionPolicy {
  /** For tenants that have none of their own. */
  usual: Retention;
  tenants: Map<string, Retention>;
}

export const KEEP_ALL: RetentionPolicy = { usual: {}, tenants: new Map() };

export function retentionOf({ usual, tenants }: RetentionPolicy, tenant: string): Retention {
  return tenants.size === 0 ? usual : (tenants.get(tenant) ?? usual);
}

export const NEVER = 0xffffffff;
export const DAY_SECONDS = 86_400;

/** A row's expiry, as a DateTime. It counts from the row's own time. */
export function expiry(timeMs: number, days: number | undefined): number {
  return days === undefined ? NEVER : Math.min(NEVER, Math.ceil(timeMs / 1000 + days * DAY_SECONDS));
}

export function hasExpired(timeMs: number, days: number | undefined): boolean {
  return days !== undefined && expiry(timeMs, days) * 1000 <= Date.now();
}

// ClickHouse removes expired data only when it merges, so every read applies these. `table` is an alias and its dot.

export function unexpired(table = ''): string {
  return `${table}expires > now()`;
}

/** A text column, or `empty` once it has expired. */
export function liveText(column: string, empty: "''" | '[]' = "''", table = ''): string {
  return `if(${table}text_expires > now(), ${column}, ${empty})`;
}
