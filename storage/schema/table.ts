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

export function createTable({ name, columns, engine, keys, settings = [] }: Table): string {
  return `CREATE TABLE IF NOT EXISTS ${name} (${columns}
)
ENGINE = ${engine}${keys}
SETTINGS ${[...DURABLE, ...settings].join(', ')}`;
}
