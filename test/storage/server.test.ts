import { afterAll, beforeAll, expect, test } from 'vitest';
import { withDatabase } from '../../storage/database.js';
import { migrate } from '../../storage/schema/migrate.js';
import { VIEWS } from '../../storage/schema/views/index.js';
import { spanwake, TestCollector } from '../support/collector.js';
import { chat, span, traces } from '../support/otlp.js';
import { TestServer } from '../support/server.js';

const server = new TestServer();
const collector = new TestCollector();
let script = '';

beforeAll(async () => {
  script = (await spanwake(['schema', '--database', 'agents'])).stdout;
  server.addAccounts(script);
  await server.engine.start();
});

afterAll(async () => {
  await collector.dispose();
  await server.dispose();
});

const migrateOnce = (database: string) => withDatabase(server.connection(database), migrate);
const columnsOf = (database: string) =>
  server.rows(database, 'SELECT table, name, type FROM system.columns WHERE database = currentDatabase() ORDER BY ALL');

test('a wrong password is named as the cause, and not shown', async () => {
  collector.args = server.accountArgs('agents', 'not-the-password');
  const failure = await collector.start().catch((error) => error.message);
  expect(failure).toMatch(/Cannot set up the database "agents".*Authentication failed/);
  expect(failure).not.toContain('not-the-password');
});

test('an account with rights on one database is enough', async () => {
  collector.args = [...server.accountArgs('agents'), '--drift', 'false'];
  await collector.start();
  await collector.send(traces([span({ trace: 't', id: 'call', attributes: chat(10, 2) })]));
  expect(await collector.sql('SELECT input_tokens, currentUser() AS login FROM runs')).toEqual([
    { input_tokens: 10, login: 'spanwake_reader' },
  ]);
});

test('the script that `spanwake schema` prints makes every table and view that serve does', async () => {
  for (const statement of script.split('USE agents;')[1].split(/;\n/))
    if (statement.trim()) await server.command('default', statement);
  expect(await columnsOf('default')).toEqual(await columnsOf('agents'));
});

test('collectors that start together all migrate, to one schema', async () => {
  await Promise.all([1, 2, 3, 4].map(() => migrateOnce('together')));
  expect(await columnsOf('together')).toEqual(await columnsOf('agents'));
  for (const { name } of VIEWS) expect(await server.rows('together', `SELECT * FROM ${name}`)).toEqual([]);
});

test('a database of a newer format is refused', async () => {
  await server.command('together', 'INSERT INTO schema_history (format) VALUES (99)');
  await expect(migrateOnce('together')).rejects.toThrow(
    /"together" has format 99, and this Spanwake reads up to 1\. Upgrade Spanwake\./,
  );
});
