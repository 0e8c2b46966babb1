import type { Command } from 'commander';
import {
  isTenantName,
  RIGHTS,
  TENANT_RULE,
  USUAL_RIGHTS,
  type KeyInfo,
  type NewKey,
  type Right,
} from '../../model/access.js';
import { UserError } from '../../model/errors.js';
import { DEFAULT_TENANT } from '../../model/vocabulary.js';
import type { Keys } from '../../server/access/keys.js';
import { loadConfiguration } from '../../server/config/load.js';
import { adminCommand, findAdminClient } from '../admin.js';
import { printJson, type Client, type ClientOptions } from '../client.js';
import { table } from '../terminal/table.js';

type AddOptions = ClientOptions & { tenant: string; name: string } & Partial<Record<Right, boolean>>;

export function register(program: Command): void {
  const keys = program.command('keys').description('add, list and revoke access keys');
  const command = (name: string, description: string): Command =>
    adminCommand(keys, name, description, ['data', 'clickhouse', 'database']);

  command('add', 'make a key and print it, once; without a right named, it may ingest and read')
    .option('--tenant <NAME>', 'the tenant that it belongs to', DEFAULT_TENANT)
    .option('--name <TEXT>', 'what it is for', '')
    .option('--ingest', 'it may send records')
    .option('--read', "it may read its tenant's data")
    .option('--gateway', 'it may send records that name their own tenant; with --ingest, also those that name none')
    .option('--metrics', 'it may scrape /metrics')
    .option('--admin', 'it may read every tenant, and manage keys, erasure and backups')
    .action(add);
  command('list', 'list the keys').action(list);
  command('revoke <ID>', 'end a key, given its id or the key itself').action(revoke);
  command('clear', 'delete every key: a collector on loopback then needs none').action(clear);
}

/** Through the collector when it is running, else straight on its storage. */
async function manage<T>(
  command: Command,
  online: (client: Client) => Promise<T>,
  offline: (keys: Keys) => Promise<T> | T,
): Promise<T> {
  const client = await findAdminClient(command);
  if (client) return online(client);
  const { withOfflineKeys } = await import('../../server/access/offline-keys.js');
  const { settings } = loadConfiguration(command.opts());
  console.error(`No collector is running on ${settings.data}, so this works on its stored keys.`);
  return withOfflineKeys(settings, offline);
}

async function add(options: AddOptions, command: Command): Promise<void> {
  const { tenant, name } = options;
  if (!isTenantName(tenant)) throw new UserError(`A tenant's name is ${TENANT_RULE}.`);
  const named = RIGHTS.filter((right) => options[right]);
  const request = { tenant, name, rights: named.length > 0 ? named : USUAL_RIGHTS };
  const added = await manage(
    command,
    (client) => client.post<NewKey>('/api/admin/keys', request),
    (keys) => keys.add(request),
  );
  if (options.json) return printJson(added);
  // The key alone goes to standard output, for KEY=$(spanwake keys add).
  console.log(added.key);
  console.error(`\nKey ${added.id}: ${added.rights.join(', ')}, in the tenant "${tenant}". It is not shown again.`);
  if (added.sql) console.error(`Its SQL login: user ${added.sql.username}, password ${added.sql.password}`);
}

async function list(options: ClientOptions, command: Command): Promise<void> {
  const found = await manage(
    command,
    (client) => client.get<KeyInfo[]>('/api/admin/keys'),
    (keys) => keys.list(),
  );
  if (options.json) return printJson(found);
  if (found.length === 0) return console.log('There are no keys. Make one with `spanwake keys add`.');
  console.log(
    table(
      [
        { title: 'ID', cell: ({ id }) => id },
        { title: 'TENANT', cell: ({ tenant }) => tenant },
        { title: 'RIGHTS', cell: ({ revoked, rights }) => (revoked ? 'revoked' : rights.join(',')) },
        { title: 'CREATED', cell: ({ createdAt }) => createdAt.slice(0, 10) },
        { title: 'NAME', cell: ({ name }) => name, least: 10 },
      ],
      found,
    ),
  );
}

async function revoke(id: string, options: ClientOptions, command: Command): Promise<void> {
  const key = await manage(
    command,
    (client) => client.post<KeyInfo>('/api/admin/keys/revoke', { id }),
    (keys) => keys.revoke(id),
  );
  if (options.json) printJson(key);
  else console.log(`Revoked key ${key.id} of the tenant "${key.tenant}".`);
}

async function clear(options: ClientOptions, command: Command): Promise<void> {
  await manage<unknown>(
    command,
    (client) => client.post('/api/admin/keys/clear'),
    (keys) => keys.clear(),
  );
  if (options.json) printJson({ cleared: true });
  else console.log('Deleted every key.');
}
