import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import type { Login } from '../database.js';
import { machineTime } from './lost-writes.js';

export interface EngineSettings {
  /** Holds ClickHouse's data and its generated configuration. */
  directory: string;
  host: string;
  httpPort: number;
  nativePort: number;
  /** The collector's own login, with every right. It works from this machine alone. */
  owner: Login;
  /** Read-only logins. The engine reads its users only at start. */
  readers: Login[];
  /** What each reader may select from, as `database.view`. */
  readable: string[];
}

const ANYWHERE = { ip: '::/0' };
const LOOPBACK = { ip: ['127.0.0.0/8', '::1'] };

export const READER_PROFILE = {
  readonly: 1,
  max_execution_time: 60,
  // Grafana sets this on every request.
  constraints: { max_execution_time: { changeable_in_readonly: '' } },
};

/** Writes the server and user configuration, and returns the path of the former. */
export function writeEngineConfig(settings: EngineSettings): string {
  const usersFile = join(settings.directory, 'users.xml');
  const configFile = join(settings.directory, 'config.xml');
  const write = (file: string, content: object): void =>
    writeFileSync(file, element('clickhouse', content), { mode: 0o600 });
  write(usersFile, usersConfig(settings));
  write(configFile, {
    listen_host: settings.host,
    http_port: settings.httpPort,
    tcp_port: settings.nativePort,
    users_config: usersFile,
    // Replaced parts are otherwise deleted up to five minutes later, and `forget` waits for that.
    merge_tree: {
      ...{ cleanup_delay_period: 1, max_cleanup_delay_period: 1, cleanup_delay_period_random_add: 0 },
      // A merge that a full disk cut short can be of any size, and must not keep its table from opening.
      max_suspicious_broken_parts_bytes: Number.MAX_SAFE_INTEGER,
    },
    macros: { started: machineTime() },
    backups: { allowed_path: backupGate(settings) },
    // Shutdown waits for idle connections. This is still above the 2.5 s for which the client reuses one.
    keep_alive_timeout: 3,
  });
  return configFile;
}

/** The one folder that BACKUP and RESTORE may name. */
export function backupGate({ directory }: EngineSettings): string {
  return join(directory, 'backups');
}

function usersConfig({ host, owner, readers, readable }: EngineSettings): object {
  // A connection to one of this machine's addresses comes from that address.
  const thisMachine = { ip: [...LOOPBACK.ip, ...(isIP(host) ? [host] : ownAddresses())] };
  const grants = { query: readable.map((view) => `GRANT SELECT ON ${view}`) };
  return {
    profiles: {
      default: {},
      // `default` can have no password, as the start-up query logs in as it. That query holds its only session.
      startup: { max_sessions_for_user: 1 },
      reader: READER_PROFILE,
    },
    quotas: { default: {} },
    users: {
      default: { password: '', profile: 'startup', networks: LOOPBACK },
      [owner.username]: { ...credentials(owner), networks: thisMachine, profile: 'default', access_management: 1 },
      ...Object.fromEntries(
        readers.map((login) => [login.username, { ...credentials(login), profile: 'reader', grants }]),
      ),
    },
  };
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address));
}

export function credentials({ password }: Pick<Login, 'password'>): object {
  return { password_sha256_hex: createHash('sha256').update(password).digest('hex'), networks: ANYWHERE };
}

/** chdb is built without YAML. A list repeats its element. */
export function element(name: string, value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => element(name, item)).join('');
  const content =
    typeof value === 'object' && value !== null
      ? Object.entries(value)
          .map(([key, child]) => element(key, child))
          .join('')
      : String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<${name}>${content}</${name}>\n`;
}
