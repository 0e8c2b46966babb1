import type { KeyInfo } from '../../model/access.js';
import { Refusal, UserError } from '../../model/errors.js';
import { DEFAULT_TENANT } from '../../model/vocabulary.js';
import { Database, type Connection, type Login } from '../../storage/database.js';
import { confineLogins } from '../../storage/logins.js';
import type { Settings } from '../config/settings.js';
import type { Storage } from '../open-storage.js';
import { DEFAULT_HOLDER } from './spare-logins.js';

const NO_LOGIN = new Proxy({} as Database, {
  get() {
    throw new Refusal(
      'forbidden',
      'This needs a ClickHouse login that sees only your tenant, and there is none. On a server, name one in the ' +
        'tenant-logins setting. With the embedded engine, restart the collector.',
    );
  },
});

/** The read-only logins that ClickHouse itself limits to one tenant each. */
export class SqlLogins {
  private readonly storage: Storage;
  private readonly configured: NonNullable<Settings['tenantLogins']>;
  private byKey = new Map<string, Login>();
  private byTenant = new Map<string, Login>();
  private readonly clients = new Map<string, Database>();

  constructor(storage: Storage, { tenantLogins = {} }: Settings) {
    this.storage = storage;
    this.configured = tenantLogins;
  }

  /** A login that is also used for something else would see more than its tenant, or make that see less. */
  private checkConfigured(): void {
    const { database, reader } = this.storage;
    const names = [database.connection.username, reader?.connection.username];
    for (const { user } of Object.values(this.configured)) {
      if (names.includes(user))
        throw new UserError(`tenant-logins gives "${user}" a second use. Each tenant needs a login of its own.`);
      names.push(user);
    }
  }

  /** Gives each of these keys a login where there are spares, and takes the tenant from every other login. */
  async follow(readKeys: KeyInfo[]): Promise<void> {
    this.checkConfigured();
    const { database, spares } = this.storage;
    const byKey = new Map<string, Login>();
    const byTenant = new Map<string, Login>();
    const tenantOf = new Map<string, string | undefined>(spares?.logins.map(({ username }) => [username, undefined]));
    const give = (login: Login, tenant: string): void => {
      tenantOf.set(login.username, tenant);
      if (!byTenant.has(tenant)) byTenant.set(tenant, login);
    };
    for (const { id, tenant } of [{ id: DEFAULT_HOLDER, tenant: DEFAULT_TENANT }, ...readKeys]) {
      const login = spares?.take(id);
      if (!login) continue;
      byKey.set(id, login);
      give(login, tenant);
    }
    if (!spares) {
      for (const [tenant, { user, password }] of Object.entries(this.configured))
        give({ username: user, password }, tenant);
    }
    await confineLogins(database, tenantOf);
    [this.byKey, this.byTenant] = [byKey, byTenant];
  }

  ofKey(id: string): Connection | undefined {
    const login = this.byKey.get(id);
    return login && this.storage.database.connectionAs(login);
  }

  /** For a tenant with no login, it refuses every query: no other login may stand in. */
  client(tenant: string): Database {
    const login = this.byTenant.get(tenant);
    if (!login) return NO_LOGIN;
    const client = this.clients.get(login.username) ?? new Database(this.storage.database.connectionAs(login));
    this.clients.set(login.username, client);
    return client;
  }

  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map((client) => client.close()));
  }
}
