import { CREATE_HISTORY, MIGRATIONS } from './migrate.js';
import { ALL_TENANTS, createView } from './view.js';
import { VIEWS } from './views/index.js';

export const OWNER_LOGIN = 'spanwake';
export const READER_LOGIN = 'spanwake_reader';
/** The file in the data folder that holds the read-only login's password. */
export const READER_PASSWORD_FILE = 'sql-password';

const TABLE_ENGINES = ['MergeTree', 'ReplacingMergeTree', 'AggregatingMergeTree'];

/** All that a reader may select from. */
export function readableViews(database: string): string[] {
  return VIEWS.map((view) => `${database}.${view.name}`);
}

/** All that the collector's own login needs on a server. */
export function ownerGrants(database: string): string[] {
  return [
    `GRANT ALL ON ${database}.*`,
    ...TABLE_ENGINES.map((engine) => `GRANT TABLE ENGINE ON ${engine}`),
    // `forget` looks there to see that erased rows have left the disk. It shows only the account's own tables.
    'GRANT SELECT ON system.parts',
  ];
}

/** What `serve` does to a server, and the two accounts that its administrator makes, as SQL to review. */
export function schemaScript(database: string): string {
  const statements = (list: string[]): string => list.map((statement) => `${statement};`).join('\n');
  return `-- Run as an administrator, with passwords of your own.
${statements([
  `CREATE DATABASE IF NOT EXISTS ${database}`,
  `CREATE USER IF NOT EXISTS ${OWNER_LOGIN} IDENTIFIED BY '<password>'`,
  ...ownerGrants(database).map((grant) => `${grant} TO ${OWNER_LOGIN}`),
  `CREATE USER IF NOT EXISTS ${READER_LOGIN} IDENTIFIED BY '<password>'
  SETTINGS readonly = 1, max_execution_time = 60 CHANGEABLE_IN_READONLY`,
  ...readableViews(database).map((view) => `GRANT SELECT ON ${view} TO ${READER_LOGIN}`),
])}

-- Spanwake runs the rest itself, as ${OWNER_LOGIN}, when it starts.
USE ${database};

${[CREATE_HISTORY, ...MIGRATIONS.flat(), ...VIEWS.map(createView)].map((statement) => `${statement};`).join('\n\n')}

-- A login sees the tenants listed for it here.
INSERT INTO logins (login, tenant) VALUES ('${READER_LOGIN}', '${ALL_TENANTS}');
`;
}
