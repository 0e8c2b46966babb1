import { chmodSync, chownSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { DATA_SOURCE, PLUGIN_VERSION } from '../../dashboards/render/query.js';
import { messageOf, UserError } from '../../model/errors.js';
import { findSqlLogin, withLoginSettings } from '../sql-login.js';

type Flags = Record<string, unknown> & { address?: string; mountedAt?: string };

export function register(program: Command): void {
  const command = program
    .command('grafana <DIR>')
    .description("write the data source, dashboards and alerts into a Grafana's provisioning folder")
    .option('--address <URL>', "ClickHouse's HTTP address as Grafana reaches it, if that differs")
    .option('--mounted-at <DIR>', "the folder's path as Grafana sees it, if that differs");
  withLoginSettings(command).action(provision);
}

async function provision(directory: string, { address, mountedAt, ...flags }: Flags): Promise<void> {
  if (address !== undefined && !(/^https?:\/\//.test(address) && URL.canParse(address)))
    throw new UserError('--address must be like http://clickhouse:8123.');
  const { DATA_SOURCE_FILE, provisioningFiles } = await import('../../dashboards/render/provisioning.js');
  const found = await findSqlLogin(flags);
  const login = { ...found, url: new URL(address ?? found.url).origin };
  const folder = resolve(directory);
  try {
    for (const [name, content] of Object.entries(provisioningFiles(login, mountedAt ?? folder))) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      if (name === DATA_SOURCE_FILE) writeSecret(path, content);
      else writeFileSync(path, content);
    }
  } catch (error) {
    throw new UserError(`Cannot write to ${folder}: ${messageOf(error)}.`);
  }
  console.log(`Wrote the data source, the dashboards and the alert rules to ${folder}.
They read ${login.url} as ${login.username}.

  1. Install the plugin:  grafana cli plugins install ${DATA_SOURCE.type} ${PLUGIN_VERSION}
  2. Let Grafana read ${DATA_SOURCE_FILE}. It holds the password, so only its owner and its group can.
  3. Restart Grafana with this as its provisioning folder, and open the folder "Spanwake".`);
}

/** Grafana's packages give their folders the group `grafana`, so the file takes its folder's group where it may. */
function writeSecret(path: string, content: string): void {
  writeFileSync(path, '', { mode: 0o640 });
  chmodSync(path, 0o640);
  if (process.getuid?.() === 0) chownSync(path, 0, statSync(dirname(path)).gid);
  writeFileSync(path, content);
}
