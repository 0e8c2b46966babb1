import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { COLLECTOR_LOCK_FILE, LOCAL_ADMIN_FILE, type LocalAdmin } from '../model/access.js';
import { UserError } from '../model/errors.js';
import { loadConfiguration } from '../server/config/load.js';
import type { Settings } from '../server/config/settings.js';
import { Client, clientCommand, type ClientOptions } from './client.js';
import { withSettings } from './settings-options.js';

/** Adds a command for administrators: the owner of the data folder, or someone with --url and an admin key. */
export function adminCommand(
  parent: Command,
  nameAndArguments: string,
  description: string,
  settings: (keyof Settings)[] = ['data'],
): Command {
  return withSettings(clientCommand(parent, nameAndArguments, description), settings);
}

/** Undefined when no address or key was given, and no collector is running on the data folder. */
export async function findAdminClient(command: Command): Promise<Client | undefined> {
  const options = command.opts<ClientOptions>();
  const local = await runningOn(loadConfiguration(command.opts()).settings.data);
  const addressed = command.getOptionValueSource('url') === 'cli';
  const inherited = command.getOptionValueSource('url') === 'env' && !command.opts().data;
  const key = command.getOptionValueSource('key') === 'cli' ? options.key : undefined;
  // The folder's key goes to its own collector and to no other address.
  const isLocal = local && (!(addressed || inherited) || sameAddress(options.url, local.url));
  if (isLocal) return new Client({ ...local, key: key ?? local.key });
  // Whoever gives a key means a running collector, such as a container's at the usual address.
  return addressed || inherited || key ? new Client(options) : undefined;
}

export async function adminClient(command: Command): Promise<Client> {
  const client = await findAdminClient(command);
  if (client) return client;
  const { data } = loadConfiguration(command.opts()).settings;
  throw new UserError(
    `No collector is running on ${data}. Start it, name its folder with --data, or give --url and an admin --key.`,
  );
}

function sameAddress(given: string, own: string): boolean {
  return given.replace(/\/$/, '').replace('//localhost:', '//127.0.0.1:') === own;
}

export async function runningOn(folder: string): Promise<LocalAdmin | undefined> {
  const path = join(folder, LOCAL_ADMIN_FILE);
  if (!existsSync(path)) return undefined;
  // A collector that was killed leaves the file, but not its lock.
  const { tryLock } = await import('../storage/file-lock.js');
  const release = tryLock(join(folder, COLLECTOR_LOCK_FILE));
  release?.();
  return release ? undefined : (JSON.parse(readFileSync(path, 'utf8')) as LocalAdmin);
}
