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
  /** How long the oldest record that is not yet stored and analysed has waited. */
  lagMs: number;
  /** What is wrong, in sentences. */
  problems: string[];
  prices: PriceRegistry;
  drift: DriftStatus;
}

export interface ApiError {
  error: string;
}
