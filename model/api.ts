// What the HTTP API returns. The CLI, MCP and the portal all read these.
import type { DriftStatus } from './drift.js';
import type { RefusalReason } from './errors.js';
import type { Signal } from './vocabulary.js';

export interface PriceRegistry {
  date: string;
  source: 'bundled' | 'fetched';
  updates: boolean;
  customPrices: number;
}

/** Where a collector listens. */
export interface Addresses {
  http: string;
  grpc: string;
  /** ClickHouse's HTTP port. */
  sql: string;
  /** The embedded engine's native port, as host:port. */
  native?: string;
}

export interface CollectorStatus {
  /** Set for a tenant's key: `accepted` and `rejected` are then its own, and the other counts are withheld, as 0. */
  tenant?: string;
  version: string;
  addresses: Addresses;
  database: string;
  demo: boolean;
  accepted: Record<Signal, number>;
  rejected: Record<Signal, number>;
  refused: Partial<Record<RefusalReason, number>>;
  spoolBytes: number;
  /** Acknowledged, but not stored or not analysed, and no longer tried. */
  setAsideBytes: number;
  /** How long the oldest record that is not yet stored and analysed has waited. */
  lagMs: number;
  /** What is wrong, in sentences. */
  problems: string[];
  prices: PriceRegistry;
  drift: DriftStatus;
}

/** A file of requests that were taken out of the spool. */
export interface SetAsideFile {
  path: string;
  bytes: number;
  /** The name of ClickHouse's error, or `damaged`, `malformed`, `unreadable`, `crashed` or `analysis`. */
  cause: string;
}

export interface FlushReply {
  flushed: true;
  /** What the flush did not cover. A tenant's key is not told. */
  setAsideBytes: number;
}

export interface ApiError {
  error: string;
}
