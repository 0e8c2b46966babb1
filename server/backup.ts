import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../model/json.js';
import type { BackupInfo, Restored } from '../model/erasure.js';
import { messageOf, Refusal } from '../model/errors.js';
import { logAction, readActions } from '../storage/admin-log.js';
import { backupGate } from '../storage/engine/engine-config.js';
import { withPatience } from '../storage/mutation.js';
import { FORMAT_1_TABLES } from '../storage/schema/format-1/index.js';
import { SCHEMA_FORMAT } from '../storage/schema/migrate.js';
import type { Collector } from './collector.js';
import { VERSION } from './version.js';

/** Written last, so a folder that has it holds a whole backup. */
const MANIFEST = 'spanwake-backup.json';
/** Logins belong to one data folder's passwords. */
const TABLES = FORMAT_1_TABLES.map(({ name }) => name).filter((name) => name !== 'logins');

const identifier = z.string().regex(/^\w+$/);
const manifestSchema = z.object({
  format: z.number(),
  version: z.string(),
  database: identifier,
  tables: z.array(identifier),
  createdAt: z.string(),
});

/** Copies all that was acknowledged into a new or empty folder, while the collector goes on. */
export async function backUp(collector: Collector, folder: string): Promise<BackupInfo> {
  const gate = gateOf(collector);
  const entries = await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => readdir(folder))
    .catch((error: unknown) => {
      throw new Refusal('bad-request', `The collector cannot write to ${folder}: ${messageOf(error)}.`);
    });
  if (entries.length > 0) throw new Refusal('bad-request', `${folder} is not empty. Name a new folder.`);
  await collector.pipeline.flush();
  const { database } = collector.settings;
  const createdAt = new Date().toISOString();
  const info: BackupInfo = { format: SCHEMA_FORMAT, version: VERSION, database, tables: TABLES, createdAt };
  const tables = TABLES.map((table) => `TABLE ${table}`).join(', ');
  await runOn(collector, gate, folder, `BACKUP ${tables} TO File({path:String})`);
  await writeFile(join(folder, MANIFEST), JSON.stringify(info, null, 2), { flush: true });
  return info;
}

/** Adds a backup's rows to those that are there. Every table keeps one row for a key, so nothing is doubled or lost. */
export async function restore(collector: Collector, folder: string): Promise<Restored> {
  const gate = gateOf(collector);
  const { data: info } = manifestSchema.safeParse(
    parseJson(await readFile(join(folder, MANIFEST), 'utf8').catch(() => '')),
  );
  if (!info) throw new Refusal('bad-request', `${folder} holds no finished backup that the collector can read.`);
  if (info.format !== SCHEMA_FORMAT)
    throw new Refusal(
      'bad-request',
      `That backup has format ${info.format}. Restore it with Spanwake ${info.version}.`,
    );

  const { database } = collector.storage;
  const erasures = await readActions(database, 'forget');
  const tables = TABLES.filter((table) => info.tables.includes(table)).map(
    (table) => `TABLE ${info.database}.${table} AS ${collector.settings.database}.${table}`,
  );
  const settings = 'allow_non_empty_tables = 1, allow_different_table_def = 1, allow_different_database_def = 1';
  await runOn(collector, gate, folder, `RESTORE ${tables.join(', ')} FROM File({path:String}) SETTINGS ${settings}`);
  await collector.retainer.apply();
  await collector.access.keys.refresh();
  await logAction(database, 'restore', info);
  return { ...info, laterErasures: erasures.filter(({ time }) => time > info.createdAt).length };
}

function gateOf({ storage }: Collector): string {
  if (storage.engine) return backupGate(storage.engine.settings);
  throw new Refusal('bad-request', "This works on the embedded engine. On a server, use ClickHouse's own BACKUP.");
}

/** The engine may reach only one folder, so a link in that leads to the backup for as long as the statement runs. */
async function runOn({ storage }: Collector, gate: string, folder: string, statement: string): Promise<void> {
  const link = join(gate, randomUUID());
  await mkdir(gate, { recursive: true });
  await symlink(folder, link);
  const params = { path: join(link, 'clickhouse') };
  await withPatience(storage.database.connection, (database) => database.command(statement, params)).finally(() =>
    rm(link),
  );
}
