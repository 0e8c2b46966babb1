import { borrow, giveBack } from '../model/bytes/buffer-pool.js';
import { ByteWriter } from '../model/bytes/byte-writer.js';
import { mebibytes } from '../model/limits.js';
import type { Run, RunKey } from '../model/run.js';
import { hourOf, monthOf } from '../model/time.js';
import type { Database } from './database.js';
import { RunRows, type RunContext } from './rows/run-row.js';
import { inMonthGroups } from './writer.js';

const USUAL_BYTES = mebibytes(16);

/** The drained columns of the last insert, which have grown to the size that the next will need. */
let spare: RunRows | undefined;

/** Collects the results of many analyses for one insert. */
export class RunWriter {
  private readonly months = new Map<number, RunRows>();
  private latest?: { hour: number; rows: RunRows };

  /**
   * Adds a group's runs, and a tombstone for each other key that it could be stored under. Those are worked out, not
   * looked up, so they also cover a slower collector's analysis that has yet to be written.
   */
  add(runs: Run[], possibleKeys: RunKey[], context: RunContext): void {
    for (const run of runs) this.rowsFor(run.startMs).addRun(run, context);
    if (runs.length === 1 && possibleKeys.length === 1) return;
    const keyOf = ({ runId, startMs }: RunKey): string => `${hourOf(startMs)} ${runId}`;
    const written = new Set(runs.map(keyOf));
    for (const key of possibleKeys) {
      if (written.size < written.add(keyOf(key)).size) this.rowsFor(key.startMs).addTombstone(key, context);
    }
  }

  async insert(database: Database): Promise<void> {
    for (const group of inMonthGroups([...this.months], ([month]) => month)) {
      const memory = borrow(USUAL_BYTES);
      const out = new ByteWriter(memory);
      for (const [, rows] of group) rows.drain(out);
      const [[, first]] = group;
      const columns = Object.keys(first.columns);
      if (out.length <= USUAL_BYTES) spare = first;
      await database.insertEncoded('run_rows', columns, 'Native', [out.bytes()]);
      giveBack(memory);
    }
  }

  private rowsFor(startMs: number): RunRows {
    const hour = hourOf(startMs);
    if (this.latest?.hour === hour) return this.latest.rows;
    const month = monthOf(startMs);
    let rows = this.months.get(month);
    if (!rows) {
      this.months.set(month, (rows = spare ?? new RunRows()));
      spare = undefined;
    }
    this.latest = { hour, rows };
    return rows;
  }
}
