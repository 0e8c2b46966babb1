// Runs before the other containers, and writes each one's configuration into a volume of its own.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { provisioningFiles } from '../dashboards/render/provisioning.js';
import { DEFAULT_TENANT } from '../model/vocabulary.js';
import { credentials, element, READER_PROFILE } from '../storage/engine/engine-config.js';
import { OWNER_LOGIN, ownerGrants, READER_LOGIN, readableViews } from '../storage/schema/script.js';
import { stackSecrets } from './secrets.js';

const DATABASE = 'spanwake';

const [stack, url] = process.argv.slice(2);
const secrets = stackSecrets(join(stack, 'spanwake'));
const reader = { username: READER_LOGIN, password: secrets['clickhouse-reader'] };
/** The key belongs to the default tenant, and its dashboards and SQL need a login that sees that tenant alone. */
const tenantReader = { user: `${READER_LOGIN}_${DEFAULT_TENANT}`, password: secrets['clickhouse-tenant'] };

/** The containers run as different users, so a volume's files must be readable by all who mount it. */
function write(name: string, content: string): void {
  const path = join(stack, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

const account = (password: string, profile: string, grants: string[]): object => ({
  ...credentials({ password }),
  profile,
  grants: { query: grants },
});
const readerGrants = readableViews(DATABASE).map((view) => `GRANT SELECT ON ${view}`);
const users = {
  admin: { ...credentials({ password: secrets['clickhouse-admin'] }), profile: 'default', access_management: 1 },
  [OWNER_LOGIN]: account(secrets['clickhouse-owner'], 'default', ownerGrants(DATABASE)),
  [READER_LOGIN]: account(reader.password, READER_LOGIN, readerGrants),
  [tenantReader.user]: account(tenantReader.password, READER_LOGIN, readerGrants),
};
write('clickhouse/accounts.xml', element('clickhouse', { profiles: { [READER_LOGIN]: READER_PROFILE }, users }));
write('clickhouse/no-default.xml', '<clickhouse><users><default remove="remove"/></users></clickhouse>\n');

const owner = Object.assign(new URL(url), { username: OWNER_LOGIN, password: secrets['clickhouse-owner'] });
write(
  'spanwake/config.yaml',
  stringify({
    clickhouse: owner.href,
    database: DATABASE,
    'sql-user': reader.username,
    'sql-password': reader.password,
    'tenant-logins': { [DEFAULT_TENANT]: tenantReader },
    'bootstrap-key': secrets.key,
  }),
);

// An upgrade may have dropped a dashboard.
const provisioning = join(stack, 'grafana/provisioning');
rmSync(provisioning, { recursive: true, force: true });
for (const [name, content] of Object.entries(provisioningFiles({ url, database: DATABASE, ...reader }, provisioning)))
  write(`grafana/provisioning/${name}`, content);
write('grafana/admin-password', secrets['grafana-admin']);

console.log('Configured. For the addresses, the key and the passwords: docker compose run --rm start');
