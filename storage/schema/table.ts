/** A private table. Readers see only the views over it. */
export interface Table {
  name: string;
  columns: string;
  engine: string;
  /** PARTITION BY, ORDER BY and TTL. */
  keys: string;
  settings?: string[];
}

/** An acknowledged record leaves the spool once it is inserted, so every insert must be on disk. */
const DURABLE = ['fsync_after_insert = 1', 'fsync_part_directory = 1'];
/** Expired and erased data must leave the disk soon. Merged parts are synced, so the old ones are no safety net. */
const PROMPT_REMOVAL = ['merge_with_ttl_timeout = 3600', 'min_rows_to_fsync_after_merge = 1', 'old_parts_lifetime = 1'];

export function createTable({ name, columns, engine, keys, settings = [] }: Table): string {
  return `CREATE TABLE IF NOT EXISTS ${name} (${columns}
)
ENGINE = ${engine}${keys}
SETTINGS ${[...DURABLE, ...PROMPT_REMOVAL, ...settings].join(', ')}`;
}
