import { Database, LONG_QUERY, type Connection, type Params } from './database.js';

const WEEK_MS = 7 * 86_400_000;

/** A client for statements that rewrite or copy whole tables, and so take as long as the data is large. */
export function patientDatabase(connection: Connection): Database {
  return new Database(connection, WEEK_MS);
}

export async function withPatience<T>(connection: Connection, work: (database: Database) => Promise<T>): Promise<T> {
  const database = patientDatabase(connection);
  return work(database).finally(() => database.close());
}

/** Rewrites the parts that `change` touches, and waits for it. A lightweight DELETE would leave the bytes on disk. */
export function mutate(database: Database, table: string, change: string, params?: Params): Promise<void> {
  return database.command(`ALTER TABLE ${table} ${change}`, params, {
    mutations_sync: '2',
    allow_nondeterministic_mutations: 1,
    ...LONG_QUERY,
  });
}
