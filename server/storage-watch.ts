import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { Database } from '../storage/database.js';
import type { Engine } from '../storage/engine/engine.js';
import { checkWrites, dropBrokenParts, LostWrite } from '../storage/engine/lost-writes.js';
import { clickHouseCode, safeReason } from '../storage/failures.js';
import type { Storage } from './open-storage.js';
import { restartDelayMs } from './restart-delay.js';

/** Well within the tables' `old_parts_lifetime`. */
const PROBE_EVERY_MS = 1000;
const PROBE_TIMEOUT_MS = 8000;
/** About a minute's worth. Probes are counted, not seconds, so that a laptop's sleep is not taken for a hang. */
const MOST_UNANSWERED = 6;

/** Asks ClickHouse whether it is there, even while nothing is sent, and restarts an embedded engine that fails. */
export class StorageWatch {
  restarts = 0;
  /** Starts of the engine that have failed in a row. */
  failedStarts = 0;
  private readonly engine?: Engine;
  private readonly database: Database;
  private readonly log: Logger;
  private readonly report: (fault?: string) => void;
  private stopped = false;
  private lostWrite = false;
  private starting?: Promise<void>;

  constructor({ engine, database }: Storage, log: Logger, report: (fault?: string) => void) {
    this.engine = engine;
    this.database = new Database(database.connection, PROBE_TIMEOUT_MS);
    this.log = log;
    this.report = report;
  }

  start(): void {
    void this.keepProbing();
    if (this.engine) void this.keepRunning(this.engine);
  }

  /** After this, no engine is started. */
  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([this.starting, this.database.close()]);
  }

  private async keepProbing(): Promise<void> {
    for (let unanswered = 0; !this.stopped; await sleep(PROBE_EVERY_MS, undefined, { ref: false })) {
      try {
        await (this.engine ? checkWrites(this.database) : this.database.rows('SELECT 1'));
        if (this.lostWrite) await dropBrokenParts(this.database);
        this.lostWrite = false;
        unanswered = 0;
        this.report();
      } catch (error) {
        if (this.stopped) return;
        this.report(safeReason(error));
        if (error instanceof LostWrite) this.endAfterLostWrite();
        unanswered = clickHouseCode(error) || this.starting || this.failedStarts > 0 ? 0 : unanswered + 1;
      }
      if (!this.engine || unanswered < MOST_UNANSWERED) continue;
      this.log.error('the embedded ClickHouse does not answer; ending it');
      this.engine.kill();
      unanswered = 0;
    }
  }

  private endAfterLostWrite(): void {
    this.log.error('the embedded ClickHouse could not write to its disk; ending it');
    this.lostWrite = true;
    this.engine?.kill();
  }

  private async keepRunning(engine: Engine): Promise<void> {
    for (;;) {
      const how = await engine.whenExited();
      if (this.stopped) return;
      if (this.failedStarts === 0) this.log.error({ how }, 'the embedded ClickHouse ended; starting it again');
      this.report('the embedded engine is being restarted');
      await sleep(restartDelayMs(this.failedStarts), undefined, { ref: false });
      if (this.stopped) return;
      await (this.starting = this.restart(engine));
      this.starting = undefined;
    }
  }

  private async restart(engine: Engine): Promise<void> {
    try {
      await engine.start();
      this.restarts++;
      this.failedStarts = 0;
      this.report();
    } catch (error) {
      if (this.failedStarts++ === 0) this.log.error({ reason: safeReason(error) }, 'the restart failed; trying on');
    }
  }
}
