import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Database } from '../../storage/database.js';
import { Engine } from '../../storage/engine/engine.js';
import { spanwake, temporaryFolder, TestCollector } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';

const directory = temporaryFolder();
const admin = { username: 'admin', password: 'admin' };
const server = new Engine({
  directory,
  host: '127.0.0.1',
  httpPort: 0,
  nativePort: 0,
  owner: admin,
  readers: [],
  readable: [],
});
const collector = new TestCollector();
let script = '';

// The engine cannot run CREATE USER, so the script's grants go into its users file.
beforeAll(async () => {
  script = (await spanwake(['schema', '--database', 'agents'])).stdout;
  const account = (name: string, profile: string) => {
    const grants = [...script.matchAll(new RegExp(`^(GRANT .*) TO ${name};$`, 'gm'))].map(
      ([, grant]) => `<query>${grant}</query>`,
    );
    return `<${name}><password>p@ss/word</password><profile>${profile}</profile><grants>${grants.join('')}</grants></${name}>`;
  };
  mkdirSync(join(directory, 'users.d'));
  const users = account('spanwake', 'default') + account('spanwake_reader', 'reader');
  writeFileSync(join(directory, 'users.d/accounts.xml'), `<clickhouse><users>${users}</users></clickhouse>`);
  await server.start();
});

afterAll(async () => {
  await collector.dispose();
  await server.stop();
  rmSync(directory, { recursive: true });
});

const argsFor = (password: string) => {
  const url = server.url.replace('//', `//spanwake:${encodeURIComponent(password)}@`);
  return [
    '--clickhouse',
    url,
    '--database',
    'agents',
    '--sql-user',
    'spanwake_reader',
    '--sql-password',
    'p@ss/word',
    '--drift',
    'false',
  ];
};

test('a wrong password is named as the cause, and not shown', async () => {
  collector.args = argsFor('not-the-password');
  const failure = await collector.start().catch((error) => error.message);
  expect(failure).toMatch(/Cannot set up the database "agents".*Authentication failed/);
  expect(failure).not.toContain('not-the-password');
});

test('an account with rights on one database is enough', async () => {
  collector.args = argsFor('p@ss/word');
  await collector.start();
  await collector.send(traces([span({ trace: 't', id: 'call', attributes: chat(10, 2) })]));
  expect(await collector.sql('SELECT input_tokens, currentUser() AS login FROM runs')).toEqual([
    { input_tokens: 10, login: 'spanwake_reader' },
  ]);
});

test('the script that `spanwake schema` prints makes every table and view that serve does', async () => {
  const made = async (database: string) => {
    const connection = new Database({ url: server.url, ...admin, database });
    if (database === 'default') {
      for (const statement of script.split('USE agents;')[1].split(/;\n/))
        if (statement.trim()) await connection.command(statement);
    }
    const rows = await connection.rows(
      'SELECT table, name, type FROM system.columns WHERE database = currentDatabase() ORDER BY ALL',
    );
    await connection.close();
    return rows;
  };
  expect(await made('default')).toEqual(await made('agents'));
});
