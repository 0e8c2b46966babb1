import { mebibytes } from '../../model/limits.js';
import { RunAnalyser } from '../../processors/run-analyser.js';
import { Database } from '../../storage/database.js';
import { safeReason } from '../../storage/failures.js';
import { retentionOf, type RetentionPolicy } from '../../storage/rows/expiry.js';
import type { Segment } from '../../storage/spool/segment.js';
import { SetAside } from '../../storage/spool/set-aside.js';
import { SpooledRecords } from '../../storage/spooled-records.js';
import { freeGarbage } from '../garbage.js';
import { analyseTraces, type Analysis } from './analyse-traces.js';
import { Backlog } from './backlog.js';
import type { FromWorker, Stage, ToWorker, WorkerSetup } from './messages.js';
import { allButOffenders } from './offenders.js';
import { SegmentStore, type Stored } from './segment-store.js';

const INSERT_BYTES = mebibytes(32);
/** With this many traces to analyse, inserts wait: the spool holds a backlog on disk, and this one is in memory. */
const MOST_WAITING_TRACES = 200_000;
const MOST_GARBAGE = mebibytes(128);
const RETRY_MS = 1000;
const REST_CHECK_MS = 250;

/** Empties the spool: inserts its segments, analyses their runs, and only then lets them go. */
export class Drain {
  private readonly collector: number;
  private readonly database: Database;
  private readonly store: SegmentStore;
  private readonly tell: (message: FromWorker) => void;
  private readonly retention: RetentionPolicy;
  private readonly backlog = new Backlog();
  private analyser: RunAnalyser;
  private readonly unstored: Segment[] = [];
  private readonly unanalysed: Segment[] = [];
  private readonly spooled = new SpooledRecords();
  /** Inserts since the last analysis. */
  private unseenInserts = 0;
  private hurryThrough = 0;
  private readonly faults: Partial<Record<Stage, string>> = {};
  private wake = (): void => {};

  constructor(setup: WorkerSetup, tell: (message: FromWorker) => void) {
    const { collector, connection, options, retention, setAsideFolder } = setup;
    this.collector = collector;
    this.database = new Database(connection);
    this.store = new SegmentStore(this.database, new SetAside(setAsideFolder), tell);
    this.analyser = new RunAnalyser(options);
    this.retention = retention;
    this.tell = tell;
  }

  receive(message: ToWorker): void {
    if (message.type === 'segment') this.unstored.push(message.segment);
    else if (message.type === 'hurry') this.hurryThrough = Math.max(this.hurryThrough, message.through);
    else this.analyser = new RunAnalyser(message.options);
    this.wake();
  }

  /** Each round inserts one batch while it analyses the one before. The new traces join the backlog between rounds. */
  async run(): Promise<never> {
    for (;;) {
      this.spooled.dropOld();
      const segments = this.nextSegments();
      // Under load, two inserts are analysed together, as each query has a fixed cost.
      const due = segments.length > 0 && this.unseenInserts === 1 ? [] : this.backlog.due(this.hurryThrough);
      if (due.length > 0) this.unseenInserts = 0;
      if (segments.length + due.length === 0) {
        await this.pause(this.unanalysed.length > 0 ? REST_CHECK_MS : 60_000);
        continue;
      }
      const [stored] = await Promise.all([
        segments.length > 0 ? this.attempt('storage', () => this.insert(segments)) : undefined,
        due.length > 0 ? this.attempt('analysis', () => this.analyse(due)) : undefined,
      ]);
      if (stored) this.noteStored(segments, stored);
      this.release();
      freeGarbage(MOST_GARBAGE);
      if (this.faults.storage ?? this.faults.analysis) await this.pause(RETRY_MS);
    }
  }

  private nextSegments(): Segment[] {
    if (this.backlog.size > MOST_WAITING_TRACES) return [];
    let bytes = 0;
    const count = this.unstored.findIndex((segment, index) => (bytes += segment.bytes) > INSERT_BYTES && index > 0);
    return this.unstored.slice(0, count < 0 ? undefined : count);
  }

  private async insert(segments: Segment[]): Promise<Stored> {
    const stored = await this.store.insert(segments);
    this.tell({ type: 'stored', segmentIds: segments.map(({ id }) => id) });
    return stored;
  }

  private noteStored(segments: Segment[], { frames, memory }: Stored): void {
    this.unseenInserts++;
    this.unstored.splice(0, segments.length);
    for (const segment of segments) this.unanalysed.push(segment);
    for (const [tenant, traces] of this.spooled.add(frames, memory).traces) {
      for (const traceId of traces.keys()) this.backlog.add(tenant, traceId, segments[0].id);
    }
  }

  private async analyse(due: [string, string[]][]): Promise<void> {
    for (const [tenant, traceIds] of due) {
      const { database, analyser, collector, spooled } = this;
      const parts = { database, analyser, collector, spooled, retention: retentionOf(this.retention, tenant) };
      const analyses: Analysis[] = [];
      const failed = await allButOffenders(traceIds, async (some) => {
        analyses.push(await analyseTraces(parts, tenant, some));
      });
      for (const { groups, failures } of analyses) {
        if (failures.length === 0) continue;
        const reasons = new Map(failures.map(({ traceId, error }) => [traceId, safeReason(error)]));
        for (const { traceIds: joined } of groups) {
          const reason = reasons.get(joined[0]);
          if (reason !== undefined) for (const traceId of joined) failed.set(traceId, reason);
        }
      }
      await this.giveUpOn(tenant, failed);

      this.backlog.finish(tenant, traceIds);
      for (const { groups, runs, scorable } of analyses) {
        for (const group of groups) this.backlog.finish(tenant, group.traceIds, group.records);
        this.tell({ type: 'analysed', runs, scorable });
      }
    }
  }

  private async giveUpOn(tenant: string, reasonByTrace: Map<string, string>): Promise<void> {
    await this.store.keepForAnalysis(this.unanalysed, tenant, [...reasonByTrace.keys()]);
    for (const [traceId, reason] of reasonByTrace) {
      const message = 'a run could not be analysed; its spans are stored';
      this.tell({ type: 'log', level: 'error', message, details: { tenant, traceId, reason } });
    }
  }

  private release(): void {
    const { oldestSegment } = this.backlog;
    const segmentIds = this.unanalysed.map(({ id }) => id).filter((id) => id < oldestSegment);
    this.unanalysed.splice(0, segmentIds.length);
    if (segmentIds.length > 0) this.tell({ type: 'done', segmentIds });
  }

  private async attempt<T>(stage: Stage, work: () => Promise<T>): Promise<T | undefined> {
    let result: T | undefined;
    let fault: string | undefined;
    try {
      result = await work();
    } catch (error) {
      fault = safeReason(error);
    }
    if (fault !== undefined || this.faults[stage] !== undefined) this.tell({ type: 'health', stage, fault });
    this.faults[stage] = fault;
    return result;
  }

  private pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
