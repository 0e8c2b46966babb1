import type { KeyInfo } from '../model/access.js';
import type { Database } from './database.js';
import { mutate } from './mutation.js';

export interface StoredKey extends KeyInfo {
  /** SHA-256, in hex. */
  hash: string;
}

/** Revoked keys included, oldest first. */
export function readKeys(database: Database): Promise<StoredKey[]> {
  return database.rows(`
    SELECT id, hash, name, tenant, rights, created_at AS createdAt, toBool(revoked) AS revoked
    FROM access_keys FINAL
    ORDER BY created_at, id`);
}

/** Adds or revokes. The revoked row wins whatever the order, so no clock and no restore brings a key back. */
export function writeKeys(database: Database, keys: StoredKey[]): Promise<void> {
  const rows = keys.map(({ createdAt, revoked, ...key }) => ({ ...key, created_at: createdAt, revoked: +revoked }));
  return database.insert('access_keys', rows);
}

export function deleteAllKeys(database: Database): Promise<void> {
  return mutate(database, 'access_keys', 'DELETE WHERE true');
}
