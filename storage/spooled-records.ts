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
    const waiting = new Map<string, { steps: Step[]; of: { group: TraceGroup; traces: Step[][]; left: number } }>();
    for (const group of groups) {
      const of = { group, traces: group.traceIds.map((): Step[] => []), left: group.records };
      group.traceIds.forEach((id, index) => waiting.set(id, { steps: of.traces[index], of }));
    }
    const cursor = new ColumnCursor();
    for (const index of this.tenants.get(tenant)?.sections ?? []) {
      if (waiting.size === 0) return;
      const section = this.sections[index];
      cursor.open(section);
      for (let row = 0; row < section.rows; row++) {
        const step = readStep(cursor.columns);
        const trace = cursor.columns.tenant.text() === tenant ? waiting.get(step.traceId) : undefined;
        if (!trace) continue;
        step.location = index * ROWS_IN_SECTION + row;
        trace.steps.push(step);
        if (--trace.of.left > 0) continue;
        const { group, traces } = trace.of;
        for (const id of group.traceIds) waiting.delete(id);
        yield [group, traces];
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
