import { giveBack } from '../model/bytes/buffer-pool.js';
import { groupBy } from '../model/group-by.js';
import { mebibytes } from '../model/limits.js';
import type { TraceRecord } from '../model/record.js';
import type { Step } from '../model/step.js';
import { readStep, RecordReader } from './columns/record-reader.js';
import { ColumnCursor, SpooledColumns } from './columns/spooled-columns.js';
import { withMerged } from './record-store.js';
import { readLinkRows } from './rows/link-row.js';
import type { Section } from './spool/frame.js';
import type { TraceGroup } from './trace-groups.js';

/** The records of one trace in one request. */
interface Share {
  /** The numbers of that request's sections. */
  sections: number[];
  records: number;
  arrival: number;
  /** The trace's share before this one, in the same insert. */
  earlier?: Share;
}

interface Gathering {
  group: TraceGroup;
  steps?: Step[];
}

/** What was inserted together. */
export interface Insert {
  /** Each trace's last share, by tenant. */
  traces: Map<string, Map<string, Share>>;
  sections: number[];
  arrivals: Set<number>;
  memory: Buffer[];
  atMs: number;
}

/** Of the inserts before the last. */
const MOST_OLDER_BYTES = mebibytes(64);
const MOST_AGE_MS = 60_000;

/**
 * The records of the latest inserts, while they are still in memory. When the links table counts no more records for a
 * group than are here, these are all there are, and reading them back from ClickHouse would give the same.
 */
export class SpooledRecords {
  /** Newest first. */
  private readonly inserts: Insert[] = [];
  private readonly sections = new Map<number, SpooledColumns>();
  private sectionCount = 0;
  private readonly cursor = new ColumnCursor();
  private reader = new RecordReader(this.cursor.columns);

  /** Takes frames that are in ClickHouse now, and the borrowed memory that they lie in. */
  add(frames: Section[][], memory: Buffer[] = []): Insert {
    const insert: Insert = { traces: new Map(), sections: [], arrivals: new Set(), memory, atMs: Date.now() };
    for (const frame of frames) {
      const own = frame.filter(({ table }) => table === 'records').map((section) => this.keep(section));
      insert.sections.push(...own);
      for (const { table, bytes } of frame) if (table === 'links') noteShares(insert, bytes, own);
    }
    // A request that is tried again would count twice here, and once in ClickHouse.
    const isRepeat = [...insert.arrivals].some((arrival) => this.inserts.some(({ arrivals }) => arrivals.has(arrival)));
    this.inserts.unshift(insert);
    let bytes = 0;
    const overflows = (older: Insert, index: number): boolean =>
      index > 0 && (isRepeat || (bytes += sizeOf(older)) > MOST_OLDER_BYTES);
    this.dropFrom(this.inserts.findIndex(overflows));
    return insert;
  }

  dropOld(): void {
    this.dropFrom(this.inserts.findIndex(({ atMs }) => atMs < Date.now() - MOST_AGE_MS));
  }

  /** The arrival shows that these are the same records, and not as many that were erased. */
  holdsAll(tenant: string, group: TraceGroup): boolean {
    let [records, firstArrival] = [0, Infinity];
    for (const share of this.sharesOf(tenant, group)) {
      records += share.records;
      firstArrival = Math.min(firstArrival, share.arrival);
    }
    return records === group.records && firstArrival === group.firstArrival;
  }

  /** Yields each group's steps, by trace, as soon as its last is read: most steps are then gone before the next GC. */
  *steps(tenant: string, groups: TraceGroup[]): Generator<[TraceGroup, Step[][]]> {
    const waiting = new Map<string, Gathering>();
    const wanted = new Set<number>();
    for (const group of groups) {
      const gathering = { group, steps: undefined };
      for (const id of group.traceIds) waiting.set(id, gathering);
      for (const { sections } of this.sharesOf(tenant, group)) for (const number of sections) wanted.add(number);
    }
    for (const number of [...wanted].sort((a, b) => a - b)) yield* this.gather(number, tenant, waiting);
    this.cursor.forget();
  }

  readonly recordsOf = (step: Step): TraceRecord[] =>
    withMerged(step)
      .filter(({ signal }) => signal !== 'derived')
      .map(({ section, row }) => {
        this.cursor.seek(this.sections.get(section) as SpooledColumns, row);
        return this.reader.record();
      });

  /** Reads one section, and returns the groups that it completes. */
  private gather(number: number, tenant: string, waiting: Map<string, Gathering>): [TraceGroup, Step[][]][] {
    const section = this.sections.get(number) as SpooledColumns;
    const { columns } = this.cursor;
    const complete: [TraceGroup, Step[][]][] = [];
    this.cursor.open(section);
    for (let row = 0; row < section.rows; row++) {
      const step = readStep(columns);
      const gathering = columns.tenant.text() === tenant ? waiting.get(step.traceId) : undefined;
      if (!gathering) continue;
      step.section = number;
      step.row = row;
      const { group, steps = (gathering.steps = []) } = gathering;
      if (steps.push(step) < group.records) continue;
      // It has outlived a few collections, and would keep its steps alive even as garbage.
      gathering.steps = undefined;
      complete.push([
        group,
        group.traceIds.length === 1 ? [steps] : [...groupBy(steps, ({ traceId }) => traceId).values()],
      ]);
    }
    return complete;
  }

  private sharesOf(tenant: string, { traceIds, records }: TraceGroup): Share[] {
    const shares: Share[] = [];
    let found = 0;
    for (const { traces } of this.inserts) {
      for (const id of traceIds) {
        for (let share = traces.get(tenant)?.get(id); share; share = share.earlier) {
          shares.push(share);
          found += share.records;
        }
      }
      if (found >= records) break;
    }
    return shares;
  }

  private keep({ bytes, rows }: Section): number {
    this.sections.set(this.sectionCount, new SpooledColumns(bytes, rows));
    return this.sectionCount++;
  }

  private dropFrom(index: number): void {
    if (index < 0) return;
    for (const { sections, memory } of this.inserts.splice(index)) {
      for (const number of sections) this.sections.delete(number);
      memory.forEach(giveBack);
    }
    // It remembers the emitters and shapes that it has read.
    this.reader = new RecordReader(this.cursor.columns);
  }
}

function noteShares({ traces, arrivals }: Insert, linkRows: Buffer, sections: number[]): void {
  for (const { tenant, traceId, records, firstArrival: arrival, fromRun } of readLinkRows(linkRows)) {
    if (fromRun) continue;
    let own = traces.get(tenant);
    if (!own) traces.set(tenant, (own = new Map()));
    own.set(traceId, { sections, records, arrival, earlier: own.get(traceId) });
    arrivals.add(arrival);
  }
}

function sizeOf({ memory }: Insert): number {
  return memory.reduce((sum, { length }) => sum + length, 0);
}
