import { borrow, giveBack } from '../model/bytes/buffer-pool.js';
import { ByteWriter } from '../model/bytes/byte-writer.js';
import { mebibytes } from '../model/limits.js';
import type { Run, RunKey } from '../model/run.js';
import { hourOf, monthOf } from '../model/time.js';
import type { Database } from './database.js';
import { RUN_COLUMNS, writeRunRow, writeTombstone, type RunContext } from './rows/run-row.js';
import { inMonthGroups } from './writer.js';

const USUAL_BYTES = mebibytes(16);

/** Collects the results of many analyses for one insert. */
export class RunWriter {
  private readonly months = new Map<number, ByteWriter>();

  /**
   * Adds a group's runs, and a tombstone for each other key that it could be stored under. Those are worked out, not
   * looked up, so they also cover a slower collector's analysis that has yet to be written.
   */
  add(runs: Run[], possibleKeys: RunKey[], context: RunContext): void {
    const keyOf = ({ runId, startMs }: RunKey): string => `${hourOf(startMs)} ${runId}`;
    for (const run of runs) writeRunRow(this.writerFor(run), run, context);
    if (runs.length === 1 && possibleKeys.length === 1) return;
    const written = new Set(runs.map(keyOf));
    for (const key of possibleKeys) {
      if (written.size < written.add(keyOf(key)).size) writeTombstone(this.writerFor(key), key, context);
    }
  }

  async insert(database: Database): Promise<void> {
    for (const group of inMonthGroups([...this.months], ([month]) => month)) {
      await database.insertEncoded(
        'run_rows',
        RUN_COLUMNS,
        'RowBinary',
        group.map(([, out]) => out.bytes()),
      );
    }
    for (const out of this.months.values()) giveBack(out.bytes());
  }

  private writerFor({ startMs }: RunKey): ByteWriter {
    const month = monthOf(startMs);
    let out = this.months.get(month);
    if (!out) this.months.set(month, (out = new ByteWriter(this.months.size === 0 ? borrow(USUAL_BYTES) : undefined)));
    return out;
  }
}
