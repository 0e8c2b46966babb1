import type { Command } from 'commander';
import { printJson } from '../client.js';
import { findSqlLogin, withLoginSettings, type SqlLogin } from '../sql-login.js';

export function register(program: Command): void {
  const command = program.command('connect').description('print how to connect a SQL client, with the read-only login');
  withLoginSettings(command.option('--json', 'print JSON')).action(async (flags: Record<string, unknown>) => {
    const login = await findSqlLogin(flags);
    if (flags.json) printJson(login);
    else console.log(instructions(login));
  });
}

const shellWord = (text: string): string => (/^[\w.:/=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function instructions({ url, native, database, username, password }: SqlLogin): string {
  const { protocol, host } = new URL(url);
  const address = `${url}/?database=${database}`;
  const curl = ['curl', '-u', `${username}:${password}`, address, '-d', 'SELECT count() FROM runs'];
  const clients = [`  ${curl.map(shellWord).join(' ')}`];
  if (native) {
    const { hostname, port } = new URL(`tcp://${native}`);
    const options = Object.entries({ host: hostname.replace(/[[\]]/g, ''), port, database, user: username, password });
    clients.push(`  clickhouse client ${options.map(([name, text]) => `--${name} ${shellWord(text)}`).join(' ')}`);
  }
  return `Any ClickHouse client can read the views with this login.

  HTTP       ${url}${native ? `\n  Native     ${native}` : ''}
  Database   ${database}
  User       ${username}
  Password   ${password}
  JDBC       jdbc:clickhouse:${protocol}//${host}/${database}

For example
${clients.join('\n')}

SHOW TABLES lists the views, and DESCRIBE runs explains the columns of one.`;
}
