import { messageOf } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import { RunAnalyser } from '../../processors/run-analyser.js';
import { Database } from '../../storage/database.js';
import { retentionOf, type RetentionPolicy } from '../../storage/rows/expiry.js';
import type { Section } from '../../storage/spool/frame.js';
import { readSegment, type Segment } from '../../storage/spool/segment.js';
import { SpooledRecords } from '../../storage/spooled-records.js';
import { insertSections } from '../../storage/writer.js';
import { analyseTraces } from './analyse-traces.js';
import { Backlog } from './backlog.js';
import type { FromWorker, Stage, ToWorker, WorkerSetup } from './messages.js';

const INSERT_BYTES = mebibytes(64);
const RETRY_MS = 1000;
const REST_CHECK_MS = 250;

/** Empties the spool: inserts its segments, analyses their runs, and only then lets them go. */
export class Drain {
  private readonly collector: number;
  private readonly database: Database;
  private readonly tell: (message: FromWorker) => void;
  private readonly retention: RetentionPolicy;
  private readonly backlog = new Backlog();
  private analyser: RunAnalyser;
  private readonly unstored: Segment[] = [];
  private unanalysed: number[] = [];
  /** The last insert, until its traces are analysed. */
  private spooled?: SpooledRecords;
  private hurryThrough = 0;
  private readonly faults: Partial<Record<Stage, string>> = {};
  private wake = (): void => {};

  constructor({ collector, connection, options, retention }: WorkerSetup, tell: (message: FromWorker) => void) {
    this.collector = collector;
    this.database = new Database(connection);
    this.analyser = new RunAnalyser(options);
    this.retention = retention;
    this.tell = tell;
  }

  receive(message: ToWorker): void {
    if (message.type === 'segment') this.unstored.push(message.segment);
    else if (message.type === 'hurry') this.hurryThrough = message.through;
    else this.analyser = new RunAnalyser(message.options);
    this.wake();
  }

  /** Each round inserts one batch while it analyses the one before. The new traces join the backlog between rounds. */
  async run(): Promise<never> {
    for (;;) {
      const segments = this.nextSegments();
      const due = this.backlog.due(this.hurryThrough);
      if (segments.length + due.length === 0) {
        await this.pause(this.unanalysed.length > 0 ? REST_CHECK_MS : 60_000);
        continue;
      }
      const [spooled] = await Promise.all([
        segments.length > 0 ? this.attempt('storage', () => this.store(segments)) : undefined,
        due.length > 0 ? this.attempt('analysis', () => this.analyse(due)) : undefined,
      ]);
      this.spooled = spooled;
      if (spooled) this.noteStored(segments, spooled);
      this.release();
      if (this.faults.storage ?? this.faults.analysis) await this.pause(RETRY_MS);
    }
  }

  private nextSegments(): Segment[] {
    let bytes = 0;
    const count = this.unstored.findIndex((segment, index) => (bytes += segment.bytes) > INSERT_BYTES && index > 0);
    return this.unstored.slice(0, count < 0 ? undefined : count);
  }

  private async store(segments: Segment[]): Promise<SpooledRecords> {
    const all: Section[][] = [];
    for (const { path } of segments) {
      const { frames, unread } = await readSegment(path);
      for (const frame of frames) all.push(frame);
      // A write that a crash cut short was never acknowledged.
      if (unread > 0)
        this.tell({ type: 'log', level: 'warn', message: 'skipped a torn write', details: { path, bytes: unread } });
    }
    await insertSections(this.database, all.flat());
    this.tell({ type: 'stored', segmentIds: segments.map(({ id }) => id) });
    return new SpooledRecords(all);
  }

  private noteStored(segments: Segment[], { tenants }: SpooledRecords): void {
    this.unstored.splice(0, segments.length);
    for (const { id } of segments) this.unanalysed.push(id);
    for (const [tenant, { countByTrace }] of tenants) {
      for (const traceId of countByTrace.keys()) this.backlog.add(tenant, traceId, segments[0].id);
    }
  }

  private async analyse(due: [string, string[]][]): Promise<void> {
    for (const [tenant, traceIds] of due) {
      const { database, analyser, collector, spooled } = this;
      const parts = { database, analyser, collector, spooled, retention: retentionOf(this.retention, tenant) };
      const { groups, runs, scorable, failures } = await analyseTraces(parts, tenant, traceIds);
      this.backlog.finish(tenant, traceIds);
      for (const group of groups) this.backlog.finish(tenant, group.traceIds, group.records);
      for (const { traceId, error } of failures) {
        const details = { tenant, traceId, stack: (error as Error).stack };
        this.tell({
          type: 'log',
          level: 'error',
          message: 'a run could not be analysed; its spans are stored',
          details,
        });
      }
      this.tell({ type: 'analysed', runs, scorable });
    }
  }

  private release(): void {
    const { oldestSegment } = this.backlog;
    const segmentIds = this.unanalysed.filter((id) => id < oldestSegment);
    this.unanalysed = this.unanalysed.filter((id) => id >= oldestSegment);
    if (segmentIds.length > 0) this.tell({ type: 'done', segmentIds });
  }

  private async attempt<T>(stage: Stage, work: () => Promise<T>): Promise<T | undefined> {
    let result: T | undefined;
    let fault: string | undefined;
    try {
      result = await work();
    } catch (error) {
      fault = messageOf(error);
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
