import type { Logger } from 'pino';
import { Refusal } from '../../model/errors.js';
import { logAction, readActions } from '../../storage/admin-log.js';
import type { Connection, Database } from '../../storage/database.js';
import { safeReason } from '../../storage/failures.js';
import { patientDatabase } from '../../storage/mutation.js';
import { applyRetention, sweepCounters } from '../../storage/retention.js';
import { KEEP_ALL, type RetentionPolicy } from '../../storage/rows/expiry.js';

const SWEEP_MS = 3_600_000;
const RETRY_MS = 30_000;

/** Brings stored rows in line with the retention settings. ClickHouse's TTL then removes them. */
export class Retainer {
  readonly policy: RetentionPolicy;
  private readonly database: Database;
  private readonly log: Logger;
  private drainSpool = (): Promise<void> => Promise.resolve();
  private applied?: Promise<void>;
  private timer?: NodeJS.Timeout;
  private stopped = false;

  constructor(policy: RetentionPolicy, connection: Connection, log: Logger) {
    this.policy = policy;
    this.database = patientDatabase(connection);
    this.log = log;
  }

  /** What an earlier process left in the spool has that process's expiry, so it is stored first. */
  start(drainSpool: () => Promise<void>): void {
    this.drainSpool = drainSpool;
    void this.tick();
  }

  /** Resolves once stored rows follow the settings. */
  settled(): Promise<void> {
    return (this.applied ??= this.applyIfChanged().catch((error: unknown) => {
      this.applied = undefined;
      throw new Refusal('unavailable', `The retention settings have not reached stored data yet: ${safeReason(error)}`);
    }));
  }

  /** For rows that were written under other settings, such as a backup's. */
  async apply(): Promise<void> {
    await applyRetention(this.database, this.policy);
    await sweepCounters(this.database);
    await logAction(this.database, 'retention', describe(this.policy));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.database.close();
  }

  private async applyIfChanged(): Promise<void> {
    const [last] = await readActions<object>(this.database, 'retention');
    if (JSON.stringify(last?.detail ?? describe(KEEP_ALL)) === JSON.stringify(describe(this.policy))) return;
    this.log.info(describe(this.policy), 'retention has changed; applying it to stored data');
    await this.drainSpool();
    await this.apply();
  }

  private async tick(): Promise<void> {
    let waitMs = SWEEP_MS;
    try {
      await this.settled();
      const { usual, tenants } = this.policy;
      if ([usual, ...tenants.values()].some(({ days }) => days !== undefined)) await sweepCounters(this.database);
    } catch (error) {
      if (!this.stopped) this.log.warn({ reason: safeReason(error) }, 'retention is behind; trying again');
      waitMs = RETRY_MS;
    }
    if (!this.stopped) this.timer = setTimeout(() => void this.tick(), waitMs);
  }
}

function describe({ usual, tenants }: RetentionPolicy): object {
  return { ...usual, tenants: Object.fromEntries([...tenants].sort(([a], [b]) => (a < b ? -1 : 1))) };
}
