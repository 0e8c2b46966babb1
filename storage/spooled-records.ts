import { groupBy } from '../model/group-by.js';
import type { TraceRecord } from '../model/record.js';
import type { Step } from '../model/step.js';
import { readStep, RecordReader } from './columns/record-reader.js';
import { ColumnCursor, SpooledColumns } from './columns/spooled-columns.js';
import { withMerged } from './record-store.js';
import { readLinkRows } from './rows/link-row.js';
import type { Section } from './spool/frame.js';
import type { TraceGroup } from './trace-groups.js';

interface TenantRecords {
  /** Indexes of the sections that hold some. */
  sections: number[];
  countByTrace: Map<string, number>;
}

interface Waiting {
  group: TraceGroup;
  steps: Step[] | undefined;
}

/** A step's `location` is its section times this, plus its row. */
const ROWS_IN_SECTION = 2 ** 22;

/**
 * The records of one insert, while they are still in memory. When the links table counts no more records for a group
 * than are here, these are all there are, and reading them back from ClickHouse would give the same.
 */
export class SpooledRecords {
  readonly tenants = new Map<string, TenantRecords>();
  private readonly sections: SpooledColumns[] = [];
  private readonly cursor = new ColumnCursor();
  private readonly reader = new RecordReader(this.cursor.columns);

  constructor(frames: Section[][]) {
    for (const frame of frames) {
      const own = frame
        .filter(({ table }) => table === 'records')
        .map(({ bytes, rows }) => this.sections.push(new SpooledColumns(bytes, rows)) - 1);
      for (const { bytes } of frame.filter(({ table }) => table === 'links')) this.noteLinks(bytes, own);
    }
  }

  holdsAll(tenant: string, { traceIds, records }: TraceGroup): boolean {
    const counts = this.tenants.get(tenant)?.countByTrace;
    return traceIds.reduce((sum, id) => sum + (counts?.get(id) ?? 0), 0) === records;
  }

  /** Yields each group's steps, by trace, as soon as its last is read: most steps are then gone before the next GC. */
  *steps(tenant: string, groups: TraceGroup[]): Generator<[TraceGroup, Step[][]]> {
    const waiting = new Map<string, Waiting>();
    for (const group of groups) {
      const entry = { group, steps: undefined };
      for (const id of group.traceIds) waiting.set(id, entry);
    }
    const cursor = new ColumnCursor();
    let left = groups.length;
    for (const index of this.tenants.get(tenant)?.sections ?? []) {
      if (left === 0) return;
      const section = this.sections[index];
      cursor.open(section);
      for (let row = 0; row < section.rows; row++) {
        const step = readStep(cursor.columns);
        const entry = cursor.columns.tenant.text() === tenant ? waiting.get(step.traceId) : undefined;
        if (!entry) continue;
        step.location = index * ROWS_IN_SECTION + row;
        const { group, steps = (entry.steps = []) } = entry;
        if (steps.push(step) < group.records) continue;
        // The entry has outlived a few collections, and would keep its steps alive even as garbage.
        entry.steps = undefined;
        left--;
        yield [group, group.traceIds.length === 1 ? [steps] : [...groupBy(steps, ({ traceId }) => traceId).values()]];
      }
    }
  }

  readonly recordsOf = (step: Step): TraceRecord[] =>
    withMerged(step)
      .filter(({ signal }) => signal !== 'derived')
      .map(({ location }) => {
        this.cursor.seek(this.sections[Math.floor(location / ROWS_IN_SECTION)], location % ROWS_IN_SECTION);
        return this.reader.record();
      });

  private noteLinks(bytes: Buffer, sections: number[]): void {
    for (const { tenant, traceId, records, fromRun } of readLinkRows(bytes)) {
      let own = this.tenants.get(tenant);
      if (!own) this.tenants.set(tenant, (own = { sections: [], countByTrace: new Map() }));
      if (own.sections.at(-1) !== sections.at(-1)) own.sections.push(...sections);
      if (!fromRun) own.countByTrace.set(traceId, (own.countByTrace.get(traceId) ?? 0) + records);
    }
  }
}
