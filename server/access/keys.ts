import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { isTenantName, RIGHTS, TENANT_RULE, USUAL_RIGHTS, type KeyInfo, type NewKey } from '../../model/access.js';
import { Refusal } from '../../model/errors.js';
import { DEFAULT_TENANT } from '../../model/vocabulary.js';
import type { Database } from '../../storage/database.js';
import { deleteAllKeys, readKeys, writeKeys, type StoredKey } from '../../storage/key-store.js';
import type { SqlLogins } from './sql-logins.js';

export const keyRequestSchema = z.object({
  name: z.string().max(200).default(''),
  tenant: z.string().refine(isTenantName, `expected ${TENANT_RULE}`).default(DEFAULT_TENANT),
  rights: z.array(z.enum(RIGHTS)).min(1).default(USUAL_RIGHTS),
});
export type KeyRequest = z.output<typeof keyRequestSchema>;

export function randomKey(): string {
  return `spw_${randomBytes(24).toString('hex')}`;
}

/** A key is random and long, so a slow hash would add nothing. */
export function hashOfKey(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

/** The keys in ClickHouse, where every collector finds them, and the copy in memory that requests are checked against. */
export class Keys {
  private readonly database: Database;
  private readonly logins: SqlLogins;
  private byHash = new Map<string, StoredKey>();
  private lastSeen?: string;
  /** Refreshes take turns, so that an older reading never replaces a newer. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(database: Database, logins: SqlLogins) {
    this.database = database;
    this.logins = logins;
  }

  /** Revoked keys count: revoking the last one must not let everybody in. */
  get any(): boolean {
    return this.byHash.size > 0;
  }

  find(hash: string): KeyInfo | undefined {
    return this.byHash.get(hash);
  }

  list(): KeyInfo[] {
    return [...this.byHash.values()].map(withoutHash);
  }

  refresh(): Promise<void> {
    const done = this.turn.then(() => this.load());
    this.turn = done.catch(() => {});
    return done;
  }

  async add({ name, tenant, rights }: KeyRequest): Promise<NewKey> {
    const key = randomKey();
    const stored: StoredKey = {
      id: randomBytes(4).toString('hex'),
      hash: hashOfKey(key),
      name,
      tenant,
      rights: RIGHTS.filter((right) => rights.includes(right)),
      createdAt: new Date().toISOString(),
      revoked: false,
    };
    await writeKeys(this.database, [stored]);
    await this.refresh();
    return { ...withoutHash(stored), key, sql: this.logins.ofKey(stored.id) };
  }

  /** Takes a key's id, or the key itself. */
  async revoke(idOrKey: string): Promise<KeyInfo> {
    await this.refresh();
    const key = this.byHash.get(hashOfKey(idOrKey)) ?? [...this.byHash.values()].find(({ id }) => id === idOrKey);
    if (!key) throw new Refusal('not-found', 'There is no such key. `spanwake keys list` shows their ids.');
    const revoked = { ...key, revoked: true };
    await writeKeys(this.database, [revoked]);
    await this.refresh();
    return withoutHash(revoked);
  }

  async clear(): Promise<void> {
    await deleteAllKeys(this.database);
    await this.refresh();
  }

  private async load(): Promise<void> {
    const keys = await readKeys(this.database);
    const seen = JSON.stringify(keys);
    if (seen === this.lastSeen) return;
    this.byHash = new Map(keys.map((key) => [key.hash, key]));
    await this.logins.follow(keys.filter(({ revoked, rights }) => !revoked && rights.includes('read')));
    this.lastSeen = seen;
  }
}

function withoutHash({ id, name, tenant, rights, createdAt, revoked }: StoredKey): KeyInfo {
  return { id, name, tenant, rights, createdAt, revoked };
}
