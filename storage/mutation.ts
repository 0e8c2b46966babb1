import { onEveryNode } from './cluster.js';
import { Database, LONG_QUERY, withDatabase, type Connection, type Params } from './database.js';
import { localName } from './schema/table.js';

const WEEK_MS = 7 * 86_400_000;

/** A client for statements that rewrite or copy whole tables, and so take as long as the data is large. */
export function patientDatabase(connection: Connection): Database {
  return new Database(connection, WEEK_MS);
}

export function withPatience<T>(connection: Connection, work: (database: Database) => Promise<T>): Promise<T> {
  return withDatabase(connection, work, WEEK_MS);
}

/** Rewrites the parts that `change` touches, and waits for it. A lightweight DELETE would leave the bytes on disk. */
export async function mutate(database: Database, table: string, change: string, params?: Params): Promise<void> {
  const statement = `ALTER TABLE ${database.connection.cluster ? localName(table) : table} ${change}`;
  await onEveryNode(database, (node) =>
    node.command(statement, params, { mutations_sync: '2', allow_nondeterministic_mutations: 1, ...LONG_QUERY }),
  );
}
