/** A private table. Readers see only the views over it. */
export interface Table {
  name: string;
  /** On a cluster. Rows that replace each other, or that a view joins or subtracts, must come to one shard. */
  shardBy: string;
  columns: string;
  engine: string;
  /** PARTITION BY, ORDER BY and TTL. */
  keys: string;
  settings?: string[];
}

/** Where the tables are made. */
export interface Placement {
  database: string;
  cluster?: string;
  /** The database has the Replicated engine, which copies only the tables that ask for it. */
  replicated?: boolean;
}

/** An acknowledged record leaves the spool once it is inserted, so every insert must be on disk. */
const DURABLE = ['fsync_after_insert = 1', 'fsync_part_directory = 1'];
/** Expired and erased data must leave the disk soon. The old parts outlast the check that their merge was written whole. */
const PROMPT_REMOVAL = ['merge_with_ttl_timeout = 3600', 'min_rows_to_fsync_after_merge = 1', 'old_parts_lifetime = 4'];

/** On a cluster, the table that holds a server's share of the rows. */
export function localName(table: string): string {
  return `${table}_local`;
}

/** On a cluster a Distributed table takes the name, so that queries and views read the same everywhere. */
export function createTable(table: Table, placement: Placement): string[] {
  const { database, cluster } = placement;
  if (!cluster) return [createStoredTable(table, placement)];
  const local = localName(table.name);
  return [
    createStoredTable({ ...table, name: local }, placement),
    `CREATE TABLE IF NOT EXISTS ${table.name} AS ${local}
ENGINE = Distributed('${cluster}', '${database}', '${local}', ${table.shardBy})`,
  ];
}

export function createStoredTable(table: Omit<Table, 'shardBy'>, { replicated }: Placement): string {
  const { name, columns, engine, keys, settings = [] } = table;
  return `CREATE TABLE IF NOT EXISTS ${name} (${columns}
)
ENGINE = ${replicated ? 'Replicated' : ''}${engine}${keys}
SETTINGS ${[...DURABLE, ...PROMPT_REMOVAL, ...settings].join(', ')}`;
}
