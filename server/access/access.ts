import { rmSync } from 'node:fs';
import type { Logger } from 'pino';
import { LOCAL_ADMIN_FILE, type LocalAdmin, type Right } from '../../model/access.js';
import { Refusal, UserError } from '../../model/errors.js';
import { isLoopback } from '../../model/loopback.js';
import { DEFAULT_TENANT } from '../../model/vocabulary.js';
import { keysFor } from '../../processors/options.js';
import { safeReason } from '../../storage/failures.js';
import type { Settings } from '../config/settings.js';
import type { DataFolder } from '../data-folder.js';
import type { Storage } from '../open-storage.js';
import type { Gateway } from './gateway.js';
import { hashOfKey, Keys, randomKey } from './keys.js';
import { checkLocal, type Provenance } from './origin.js';
import { SqlLogins } from './sql-logins.js';
import { readTls } from './tls.js';

/** How soon a key that another collector added or revoked takes effect here. */
const REFRESH_MS = 2000;

/** Whoever sent a request. */
export interface Caller {
  /** The key's. */
  id: string;
  tenant: string;
  rights: readonly Right[];
}

/** Anyone on this machine while there are no keys, and the owner of the data folder always. */
const OPERATOR: Caller = { id: 'local', tenant: DEFAULT_TENANT, rights: ['ingest', 'admin'] };
const BOOTSTRAP: Caller = { id: 'bootstrap', tenant: DEFAULT_TENANT, rights: ['ingest', 'read'] };

/** The one tenant that a caller may read. An administrator reads all. */
export function scopeOf({ tenant, rights }: Caller): string | undefined {
  return rights.includes('admin') ? undefined : tenant;
}

/** Decides who a request is from, and whether they may make it. It never waits for ClickHouse. */
export class Access {
  readonly keys: Keys;
  readonly logins: SqlLogins;
  private readonly settings: Settings;
  private readonly folder: DataFolder;
  private readonly log: Logger;
  private readonly operatorKey = randomKey();
  private readonly fixedKeys = new Map([[hashOfKey(this.operatorKey), OPERATOR]]);
  private readonly tenantKeys: string[];
  private readonly mayBeOpen: boolean;
  private timer?: NodeJS.Timeout;

  constructor(settings: Settings, folder: DataFolder, storage: Storage, log: Logger) {
    this.settings = settings;
    this.folder = folder;
    this.log = log;
    this.logins = new SqlLogins(storage, settings);
    this.keys = new Keys(storage.database, this.logins);
    this.tenantKeys = keysFor(settings, 'tenantId');
    this.mayBeOpen = isLoopback(settings.host) && !settings.bootstrapKey;
    if (settings.bootstrapKey) this.fixedKeys.set(hashOfKey(settings.bootstrapKey), BOOTSTRAP);
  }

  /** Whether requests need no key. */
  get open(): boolean {
    return this.mayBeOpen && !this.keys.any;
  }

  async start(): Promise<void> {
    const { host, bootstrapKey } = this.settings;
    await this.keys.refresh();
    if (!isLoopback(host) && !bootstrapKey && !this.keys.any) {
      throw new UserError(
        `Listening on ${host} needs keys, and there are none. Add one with \`spanwake keys add\`, ` +
          'or set SPANWAKE_BOOTSTRAP_KEY.',
      );
    }
    this.refreshLater();
  }

  /** Lets the owner of the data folder administer this collector, with a key that ends with the process. */
  announce(url: string): void {
    const admin: LocalAdmin = { url, key: this.operatorKey, certificate: readTls(this.settings)?.cert.toString() };
    this.folder.write(LOCAL_ADMIN_FILE, JSON.stringify(admin));
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    rmSync(this.folder.file(LOCAL_ADMIN_FILE), { force: true });
    await this.logins.close();
  }

  /** For every HTTP request, whether or not its route needs a key. */
  checkProvenance(provenance: Provenance): void {
    if (this.open) checkLocal(provenance);
  }

  /** The caller, who has one of these rights. */
  admit(authorization: string | undefined, anyOf: readonly Right[]): Caller {
    // A sender may carry a key that was meant for another backend.
    const caller = this.open ? OPERATOR : this.identify(authorization);
    if (!anyOf.some((right) => caller.rights.includes(right))) {
      const advice = `Use one that was made with \`spanwake keys add --${anyOf[0]}\`.`;
      throw new Refusal('forbidden', `This key does not have the ${anyOf[0]} right. ${advice}`);
    }
    return caller;
  }

  admitSender(authorization: string | undefined, provenance: Provenance = {}): { tenant: string; gateway?: Gateway } {
    this.checkProvenance(provenance);
    const { tenant, rights } = this.admit(authorization, ['ingest', 'gateway']);
    if (!rights.includes('gateway')) return { tenant };
    const fallback = rights.includes('ingest') ? tenant : undefined;
    return { tenant, gateway: { tenantKeys: this.tenantKeys, fallback } };
  }

  private identify(authorization: string | undefined): Caller {
    const key = /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
    if (!key)
      throw new Refusal('unauthenticated', 'A key is needed. Send `Authorization: Bearer KEY`, or give the CLI --key.');
    const hash = hashOfKey(key);
    const stored = this.keys.find(hash);
    if (stored?.revoked) throw new Refusal('unauthenticated', 'This key has been revoked. Ask for a new one.');
    const caller = stored ?? this.fixedKeys.get(hash);
    if (!caller) throw new Refusal('unauthenticated', 'This key is not known. Check that it was copied whole.');
    return caller;
  }

  private refreshLater(): void {
    this.timer = setTimeout(() => {
      void this.keys
        .refresh()
        .catch((error: unknown) => this.log.debug({ reason: safeReason(error) }, 'keeping the keys last read'))
        .then(() => this.timer && this.refreshLater());
    }, REFRESH_MS);
  }
}
