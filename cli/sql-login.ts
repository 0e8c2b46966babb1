import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { CollectorStatus } from '../model/api.js';
import { UserError } from '../model/errors.js';
import { loadConfiguration } from '../server/config/load.js';
import type { Settings } from '../server/config/settings.js';
import type { Connection } from '../storage/database.js';
import { hostAndPort } from '../storage/ports.js';
import { READER_LOGIN, READER_PASSWORD_FILE } from '../storage/schema/script.js';
import { runningOn } from './admin.js';
import { Client } from './client.js';
import { withSettings } from './settings-options.js';

export interface SqlLogin extends Connection {
  /** The embedded engine's native port, as host:port, while it runs. */
  native?: string;
}

export function withLoginSettings(command: Command): Command {
  return withSettings(command, ['data', 'sqlPort', 'clickhouse', 'database', 'sqlUser', 'sqlPassword']);
}

/** The read-only login, from the settings that `serve` takes. It is never the collector's own, which can write. */
export async function findSqlLogin(flags: Record<string, unknown>): Promise<SqlLogin> {
  const { settings } = loadConfiguration(flags);
  const { data, sqlUser, sqlPassword = '' } = settings;
  const { embedded, ...place } = await findClickHouse(settings);
  if (sqlUser) return { ...place, username: sqlUser, password: sqlPassword };
  if (!embedded) {
    throw new UserError(
      "Name the server's read-only login with --sql-user and --sql-password. `spanwake schema` prints how to make one.",
    );
  }
  const passwordFile = join(data, READER_PASSWORD_FILE);
  if (!existsSync(passwordFile)) {
    throw new UserError(
      `No collector has run on ${data}. Run \`spanwake serve\` first, name its folder with --data, or a server with --clickhouse.`,
    );
  }
  return { ...place, username: READER_LOGIN, password: readFileSync(passwordFile, 'utf8').trim() };
}

async function findClickHouse(
  settings: Settings,
): Promise<Pick<SqlLogin, 'url' | 'database' | 'native'> & { embedded: boolean }> {
  const { clickhouse, data, sqlPort, database } = settings;
  if (clickhouse) return { url: new URL(clickhouse).origin, database, embedded: false };
  const running = await runningOn(data);
  if (running) {
    const { addresses, database } = await new Client(running).get<CollectorStatus>('/api/status');
    return { url: addresses.sql, native: addresses.native, database, embedded: addresses.native !== undefined };
  }
  return { url: `http://${hostAndPort('127.0.0.1', sqlPort)}`, database, embedded: true };
}
