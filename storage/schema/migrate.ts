import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../model/errors.js';
import { onEveryNode } from '../cluster.js';
import { withDatabase, type Connection, type Database } from '../database.js';
import { FORMAT_1_TABLES } from './format-1/index.js';
import { createStoredTable, createTable, type Placement } from './table.js';
import { createView } from './view.js';
import { VIEWS } from './views/index.js';

/** The statements of each format, oldest first. Each must be safe to repeat: a crash or a second collector may. */
const MIGRATIONS: ((placement: Placement) => string[])[] = [
  (placement) => FORMAT_1_TABLES.flatMap((table) => createTable(table, placement)),
];
export const SCHEMA_FORMAT = MIGRATIONS.length;

/** What ClickHouse may answer while another collector makes the same table or view. */
const COLLISIONS = ['TABLE_ALREADY_EXISTS', 'DATABASE_ALREADY_EXISTS', 'UNKNOWN_TABLE', 'UNFINISHED'];
const ATTEMPTS = 5;

interface History {
  format: number;
  views: string;
  cluster: string;
}

/** Each server of a cluster has its own, so that a new one is set up at the next start. */
export function createHistory(placement: Placement): string {
  const columns = `
  format UInt32,
  views String,
  cluster String,
  applied_at DateTime64(6, 'UTC') DEFAULT now64(6)`;
  const keys = '\nORDER BY applied_at';
  return createStoredTable({ name: 'schema_history', columns, engine: 'MergeTree', keys }, placement);
}

/** From one format to this program's. Views hold no data, so they are simply replaced. */
export function schemaStatements(placement: Placement, fromFormat = 0): string[] {
  const tables = MIGRATIONS.slice(fromFormat).flatMap((statementsFor) => statementsFor(placement));
  return [...tables, ...VIEWS.map((view) => createView(view, placement.cluster !== undefined))];
}

/** Brings the database to this program's format. */
export async function migrate(database: Database): Promise<void> {
  await onEveryNode(database, async (node) => {
    for (let attempt = 1; ; attempt++) {
      try {
        return await migrateNode(node);
      } catch (error) {
        if (attempt === ATTEMPTS || !COLLISIONS.includes((error as { type: string }).type)) throw error;
        await sleep(Math.random() * 500);
      }
    }
  });
}

async function migrateNode(node: Database): Promise<void> {
  const placement = await findPlacement(node.connection);
  const { cluster = '' } = placement;
  await node.command(createHistory(placement));
  const [latest = { format: 0, views: '', cluster }] = await node.rows<History>(
    'SELECT * FROM schema_history ORDER BY format DESC, applied_at DESC LIMIT 1',
  );
  checkHistory(latest, placement);
  const views = createHash('sha256').update(schemaStatements(placement, SCHEMA_FORMAT).join()).digest('hex');
  if (latest.format === SCHEMA_FORMAT && latest.views === views) return;
  for (const statement of schemaStatements(placement, latest.format)) await node.command(statement);
  await node.insert('schema_history', [{ format: SCHEMA_FORMAT, views, cluster }]);
}

function checkHistory(latest: History, { database, cluster = '' }: Placement): void {
  if (latest.format > SCHEMA_FORMAT) {
    throw new UserError(
      `The database "${database}" has format ${latest.format}, and this Spanwake reads up to ${SCHEMA_FORMAT}. Upgrade Spanwake.`,
    );
  }
  if (latest.cluster === cluster) return;
  const how = latest.cluster ? `with --cluster ${latest.cluster}` : 'without --cluster';
  throw new UserError(`The database "${database}" was made ${how}. Start the same way, or name another --database.`);
}

/** It looks before it creates the database, because an account on a shared server may use one and yet not create it. */
function findPlacement(connection: Connection): Promise<Placement> {
  const { database } = connection;
  const cluster = connection.cluster?.name;
  return withDatabase({ ...connection, database: 'system' }, async (server) => {
    const query = 'SELECT engine FROM system.databases WHERE name = {database:String}';
    const [found] = await server.rows<{ engine: string }>(query, { database });
    const replicated = found?.engine === 'Replicated';
    if (cluster && !found?.engine.match(/^(Replicated|Shared)$/)) await refuseReplicas(server, database, cluster);
    if (!found) await server.command('CREATE DATABASE IF NOT EXISTS {database:Identifier}', { database });
    return { database, cluster, replicated };
  });
}

/** In any other kind of database, a shard's replicas would each hold a part of its rows. */
async function refuseReplicas(server: Database, database: string, cluster: string): Promise<void> {
  const query = 'SELECT 1 FROM system.clusters WHERE cluster = {cluster:String} AND replica_num > 1';
  if ((await server.rows(query, { cluster })).length === 0) return;
  throw new UserError(
    `The cluster "${cluster}" has replicas, so "${database}" must be created first, with ENGINE = Replicated.`,
  );
}
