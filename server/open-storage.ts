import { messageOf, UserError } from '../model/errors.js';
import { DEMO_TENANT } from '../model/vocabulary.js';
import { findCluster } from '../storage/cluster.js';
import { Database, type Connection } from '../storage/database.js';
import { Engine } from '../storage/engine/engine.js';
import { setVisibility } from '../storage/logins.js';
import { migrate } from '../storage/schema/migrate.js';
import { OWNER_LOGIN, READER_LOGIN, READER_PASSWORD_FILE, readableViews } from '../storage/schema/script.js';
import { ALL_TENANTS } from '../storage/schema/view.js';
import { SpareLogins } from './access/spare-logins.js';
import { engineHost } from './access/tls.js';
import type { Settings } from './config/settings.js';
import type { DataFolder } from './data-folder.js';

export interface Storage {
  /** The collector's own login. */
  database: Database;
  /** The read-only login, for SQL that users write. A server has one only when it is configured. */
  reader?: Database;
  engine?: Engine;
  /** The embedded engine's logins for single tenants. */
  spares?: SpareLogins;
  close(): Promise<void>;
}

/** Starts the embedded engine, or finds the server. From there on, the two are handled alike. */
export async function openStorage(settings: Settings, folder: DataFolder): Promise<Storage> {
  if (settings.cluster && !settings.clickhouse)
    throw new UserError('--cluster needs --clickhouse, the address of a server in that cluster.');
  if (settings.clusterNodes && !settings.cluster) throw new UserError('--cluster-nodes needs --cluster.');
  const { engine, spares, owner, readOnly } = settings.clickhouse
    ? await findServer(settings.clickhouse, settings)
    : await startEngine(settings, folder);
  const database = new Database(owner);
  const reader = readOnly && new Database(readOnly);
  const close = async (): Promise<void> => {
    await Promise.all([database.close(), reader?.close()]);
    await engine?.stop();
  };
  try {
    await migrate(database);
    const logins = [owner.username, ...(readOnly ? [readOnly.username] : [])];
    await setVisibility(database, logins, { [ALL_TENANTS]: true, [DEMO_TENANT]: settings.demo });
  } catch (error) {
    await close();
    throw cannotSetUp(owner, error);
  }
  return { database, reader, engine, spares, close };
}

function cannotSetUp({ database, url }: Connection, error: unknown): UserError {
  if (error instanceof UserError) return error;
  return new UserError(
    `Cannot set up the database "${database}" at ${url}: ${messageOf(error)}\n` +
      'Check the URL and the login. `spanwake schema` prints the rights that it needs.',
  );
}

interface Logins {
  engine?: Engine;
  spares?: SpareLogins;
  owner: Connection;
  readOnly?: Connection;
}

async function startEngine(settings: Settings, folder: DataFolder): Promise<Logins> {
  const { database } = settings;
  const owner = { username: OWNER_LOGIN, password: folder.password('engine-password') };
  const reader = { username: READER_LOGIN, password: folder.password(READER_PASSWORD_FILE) };
  const spares = new SpareLogins(folder);
  const engine = new Engine({
    directory: folder.file('clickhouse'),
    host: engineHost(settings),
    httpPort: settings.sqlPort,
    nativePort: settings.nativePort,
    owner,
    readers: [reader, ...spares.logins],
    readable: readableViews(database),
  });
  await engine.start();
  const { url } = engine;
  return { engine, spares, owner: { url, database, ...owner, embedded: true }, readOnly: { url, database, ...reader } };
}

async function findServer(address: string, settings: Settings): Promise<Logins> {
  const { database, cluster, clusterNodes, sqlUser, sqlPassword = '' } = settings;
  const { origin: url, username, password, pathname } = new URL(address);
  if (pathname !== '/' && pathname !== `/${database}`) {
    throw new UserError('--clickhouse takes a URL with no path. Name the database with --database.');
  }
  const owner: Connection = {
    url,
    database,
    username: decodeURIComponent(username) || 'default',
    password: decodeURIComponent(password),
  };
  if (cluster) {
    owner.cluster = await findCluster(owner, cluster, clusterNodes).catch((error: unknown) => {
      throw cannotSetUp(owner, error);
    });
  }
  return { owner, readOnly: sqlUser ? { url, database, username: sqlUser, password: sqlPassword } : undefined };
}
