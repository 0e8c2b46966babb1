import { DataFolder } from '../server/data-folder.js';

const NAMES = [
  'key',
  'clickhouse-admin',
  'clickhouse-owner',
  'clickhouse-reader',
  'clickhouse-tenant',
  'grafana-admin',
] as const;

export type Secrets = Record<(typeof NAMES)[number], string>;

/** Made at random on the stack's first start, and kept in a file each. */
export function stackSecrets(path: string): Secrets {
  const folder = new DataFolder(path);
  const secrets = Object.fromEntries(NAMES.map((name) => [name, folder.password(name)]));
  folder.close();
  return secrets as Secrets;
}
