// Keys, as the API and the CLI see them.
import { DEMO_TENANT } from './vocabulary.js';

/**
 * - `ingest`: send records, which are stored in the key's tenant.
 * - `gateway`: send records that name their own tenant.
 * - `read`: read the key's tenant.
 * - `metrics`: scrape /metrics.
 * - `admin`: read every tenant, and manage keys, erasure and backups.
 */
export const RIGHTS = ['ingest', 'gateway', 'read', 'metrics', 'admin'] as const;
export type Right = (typeof RIGHTS)[number];

/** Those of a key that names none. */
export const USUAL_RIGHTS: Right[] = ['ingest', 'read'];

export interface KeyInfo {
  /** Names the key in lists and logs. It is no secret. */
  id: string;
  name: string;
  tenant: string;
  rights: Right[];
  createdAt: string;
  revoked: boolean;
}

/** The one time that a key is shown. */
export interface NewKey extends KeyInfo {
  key: string;
  /** A ClickHouse login that sees the key's tenant, and ends with the key. */
  sql?: { url: string; database: string; username: string; password: string };
}

/** What a running collector leaves in its data folder, so that whoever owns the folder can administer it. */
export interface LocalAdmin {
  url: string;
  key: string;
  certificate?: string;
}
export const LOCAL_ADMIN_FILE = 'admin.json';
/** Locked for as long as the collector runs. */
export const COLLECTOR_LOCK_FILE = 'collector.lock';

export const TENANT_RULE = `1 to 128 letters, digits or _ . : @ / + = | -, and not "${DEMO_TENANT}"`;

/** Whether a key, or a gateway's record, may name this tenant. */
export function isTenantName(name: string): boolean {
  return /^[\p{L}\p{N}_.:@/+=|-]{1,128}$/u.test(name) && name !== DEMO_TENANT;
}
