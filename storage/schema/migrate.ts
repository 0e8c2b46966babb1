import { createHash } from 'node:crypto';
import { UserError } from '../../model/errors.js';
import { Database, type Connection } from '../database.js';
import { FORMAT_1_TABLES } from './format-1.js';
import { createTable } from './table.js';
import { createView } from './view.js';
import { VIEWS } from './views/index.js';

/** The statements of each format, oldest first. Each must be safe to repeat: a crash or a second collector may. */
export const MIGRATIONS: string[][] = [FORMAT_1_TABLES.map(createTable)];
export const SCHEMA_FORMAT = MIGRATIONS.length;

export const CREATE_HISTORY = createTable({
  name: 'schema_history',
  columns: `
  format UInt32,
  views String,
  applied_at DateTime64(6, 'UTC') DEFAULT now64(6)`,
  engine: 'MergeTree',
  keys: `
ORDER BY applied_at`,
});

/** Brings the database to this program's format. Views hold no data, so they are simply replaced when they differ. */
export async function migrate(database: Database): Promise<void> {
  await createDatabase(database.connection);
  await database.command(CREATE_HISTORY);
  const [latest = { format: 0, views: '' }] = await database.rows<{ format: number; views: string }>(
    'SELECT format, views FROM schema_history ORDER BY format DESC, applied_at DESC LIMIT 1',
  );
  if (latest.format > SCHEMA_FORMAT) {
    const { database: name } = database.connection;
    throw new UserError(
      `The database "${name}" has format ${latest.format}, and this Spanwake reads up to ${SCHEMA_FORMAT}. Upgrade Spanwake.`,
    );
  }

  const statements = VIEWS.map(createView);
  const views = createHash('sha256').update(statements.join()).digest('hex');
  if (latest.format === SCHEMA_FORMAT && latest.views === views) return;
  for (const statement of [...MIGRATIONS.slice(latest.format).flat(), ...statements]) await database.command(statement);
  await database.insert('schema_history', [{ format: SCHEMA_FORMAT, views }]);
}

/** It looks first, because an account on a shared server may use its database and yet not create one. */
async function createDatabase(connection: Connection): Promise<void> {
  const server = new Database({ ...connection, database: 'system' });
  try {
    const params = { name: connection.database };
    const found = await server.rows('SELECT name FROM system.databases WHERE name = {name:String}', params);
    if (found.length === 0) await server.command('CREATE DATABASE IF NOT EXISTS {name:Identifier}', params);
  } finally {
    await server.close();
  }
}
