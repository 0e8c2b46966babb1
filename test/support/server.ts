import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDatabase } from '../../storage/database.js';
import { Engine } from '../../storage/engine/engine.js';
import { claimPort } from '../../storage/ports.js';
import { temporaryFolder } from './collector.js';

const ADMIN = { username: 'admin', password: 'admin' };
export const PASSWORD = 'p@ss/word';

/** A ClickHouse of its own, for collectors to reach with --clickhouse. */
export class TestServer {
  readonly directory = temporaryFolder();
  readonly engine = new Engine({
    directory: this.directory,
    host: '127.0.0.1',
    httpPort: 0,
    nativePort: 0,
    owner: ADMIN,
    readers: [],
    readable: [],
  });

  /** The engine cannot run CREATE USER, so the grants of `spanwake schema` go into its users file. */
  addAccounts(script: string) {
    const account = (name: string, profile: string) => {
      const grants = [...script.matchAll(new RegExp(`^(GRANT .*) TO ${name};$`, 'gm'))].map(
        ([, grant]) => `<query>${grant}</query>`,
      );
      return `<${name}><password>${PASSWORD}</password><profile>${profile}</profile><grants>${grants.join('')}</grants></${name}>`;
    };
    this.configure('users', `<users>${account('spanwake', 'default')}${account('spanwake_reader', 'reader')}</users>`);
  }

  /** Makes these servers the shards of one cluster. */
  static async join(cluster: string, servers: TestServer[]) {
    let shards = '';
    for (const { engine } of servers) {
      const port = (engine.settings.nativePort = await claimPort('127.0.0.1', 0, ''));
      const login = `<user>spanwake</user><password>${PASSWORD}</password>`;
      shards += `<shard><replica><host>127.0.0.1</host><port>${port}</port>${login}</replica></shard>`;
    }
    for (const server of servers)
      server.configure('config', `<remote_servers><${cluster}>${shards}</${cluster}></remote_servers>`);
  }

  connection(database: string) {
    return { url: this.engine.url, ...ADMIN, database };
  }

  /** As the administrator, who may read the private tables. */
  rows(database: string, query: string): Promise<any[]> {
    return withDatabase(this.connection(database), (client) => client.rows(query));
  }

  command(database: string, statement: string) {
    return withDatabase(this.connection(database), (client) => client.command(statement));
  }

  /** A collector's options for the administrator's login, maybe by way of a proxy. */
  adminArgs(database: string, url = this.engine.url) {
    return ['--clickhouse', url.replace('//', `//${ADMIN.username}:${ADMIN.password}@`), '--database', database];
  }

  /** A collector's options for the accounts of `addAccounts`. */
  accountArgs(database: string, password = PASSWORD) {
    const url = this.engine.url.replace('//', `//spanwake:${encodeURIComponent(password)}@`);
    return ['--clickhouse', url, '--database', database, '--sql-user', 'spanwake_reader', '--sql-password', PASSWORD];
  }

  async dispose() {
    await this.engine.stop();
    rmSync(this.directory, { recursive: true });
  }

  private configure(file: 'users' | 'config', xml: string) {
    mkdirSync(join(this.directory, `${file}.d`), { recursive: true });
    writeFileSync(join(this.directory, `${file}.d/test.xml`), `<clickhouse>${xml}</clickhouse>`);
  }
}
