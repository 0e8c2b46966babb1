import { createHistory, schemaStatements } from './migrate.js';
import type { Placement } from './table.js';
import { ALL_TENANTS } from './view.js';
import { VIEWS } from './views/index.js';

export const OWNER_LOGIN = 'spanwake';
export const READER_LOGIN = 'spanwake_reader';
/** The file in the data folder that holds the read-only login's password. */
export const READER_PASSWORD_FILE = 'sql-password';

/** All that a reader may select from. */
export function readableViews(database: string): string[] {
  return VIEWS.map((view) => `${database}.${view.name}`);
}

/** All that the collector's own login needs on a server. */
export function ownerGrants(database: string, cluster?: string): string[] {
  const engines = wholeSchema({ database, cluster }).flatMap(
    (statement) => /ENGINE = (\w+)/.exec(statement)?.[1] ?? [],
  );
  return [
    `GRANT ALL ON ${database}.*`,
    ...[...new Set(engines)].map((engine) => `GRANT TABLE ENGINE ON ${engine}`),
    // `forget` looks there to see that erased rows have left the disk. It shows only the account's own tables.
    'GRANT SELECT ON system.parts',
    ...(cluster ? ['GRANT REMOTE ON *.*', 'GRANT SELECT ON system.clusters'] : []),
  ];
}

function wholeSchema(placement: Placement): string[] {
  return [createHistory(placement), ...schemaStatements(placement)];
}

/** What `serve` does to a server, and the two accounts that its administrator makes, as SQL to review. */
export function schemaScript(placement: Placement): string {
  const { database, cluster } = placement;
  const statements = (list: string[]): string => list.map((statement) => `${statement};`).join('\n');
  return `-- Run as an administrator${cluster ? ' on every server' : ''}, with passwords of your own.
${statements([
  `CREATE DATABASE IF NOT EXISTS ${database}`,
  `CREATE USER IF NOT EXISTS ${OWNER_LOGIN} IDENTIFIED BY '<password>'`,
  ...ownerGrants(database, cluster).map((grant) => `${grant} TO ${OWNER_LOGIN}`),
  `CREATE USER IF NOT EXISTS ${READER_LOGIN} IDENTIFIED BY '<password>'
  SETTINGS readonly = 1, max_execution_time = 60 CHANGEABLE_IN_READONLY`,
  ...readableViews(database).map((view) => `GRANT SELECT ON ${view} TO ${READER_LOGIN}`),
])}

-- Spanwake runs the rest itself, as ${OWNER_LOGIN}, when it starts.
USE ${database};

${wholeSchema(placement)
  .map((statement) => `${statement};`)
  .join('\n\n')}

-- A login sees the tenants listed for it here.
INSERT INTO logins (login, tenant) VALUES ('${READER_LOGIN}', '${ALL_TENANTS}');
`;
}
