import { ByteWriter } from '../model/bytes/byte-writer.js';
import { NO_BYTES } from '../model/bytes/source.js';
import { Refusal } from '../model/errors.js';
import { showsAgentActivity } from '../model/facts.js';
import { mebibytes, MOST_ENCODED_BYTES } from '../model/limits.js';
import type { Emitter, MetricPoint, TraceRecord } from '../model/record.js';
import { HOUR_MS, hourOf, monthOf } from '../model/time.js';
import { encodeEmitter } from './rows/emitter-columns.js';
import { expiry, type Retention } from './rows/expiry.js';
import { writeLinkRows, type Link } from './rows/link-row.js';
import { writeMetricRow } from './rows/metric-row.js';
import { writeRecordRow, type RowContext } from './rows/record-row.js';
import { encodeFrame, type SpooledTable } from './spool/frame.js';

interface OpenSection {
  table: SpooledTable;
  month: number;
  rows: number;
  out: ByteWriter;
}

/** The first section of every batch is written here: encoding is synchronous, and this memory is already warm. */
let scratch = new ByteWriter(mebibytes(1));

/** Turns one request's records into a spool frame. */
export class Batch {
  private readonly context: RowContext;
  private readonly sections = new Map<string, OpenSection>();
  private readonly links = new Map<string, Link>();
  private readonly linksByTrace = new Map<string, Link>();
  private last?: { section: OpenSection; hourMs: number };
  private size = 0;

  constructor(collector: number, arrival: number) {
    this.context = { collector, arrival, ordinal: 0, emitter: NO_BYTES, logsSeen: new Map() };
  }

  /** Sets the emitter of the items that follow. */
  emitter(emitter: Emitter): void {
    this.context.emitter = encodeEmitter(emitter);
  }

  record(record: TraceRecord, tenant: string, retention: Retention): void {
    const timeMs = Number(record.startNs / 1_000_000n);
    const section = this.section('records', timeMs);
    const before = section.out.length;
    writeRecordRow(section.out, record, timeMs, tenant, retention, this.context);
    this.count(section, before);
    if (!record.traceId) return;
    const link = this.link(tenant, record.traceId, record.facts.runId ?? '', hourOf(timeMs), retention);
    link.records++;
    link.active ||= showsAgentActivity(record.facts);
    if (record.facts.joinId) this.link(tenant, record.traceId, record.facts.joinId, hourOf(timeMs), retention);
  }

  point(point: MetricPoint, tenant: string, retention: Retention): void {
    const timeMs = Number(point.timeNs / 1_000_000n);
    const section = this.section('metric_points', timeMs);
    const before = section.out.length;
    writeMetricRow(section.out, point, timeMs, tenant, retention, this.context.emitter);
    this.count(section, before);
  }

  get rows(): number {
    return this.context.ordinal;
  }

  frame(): Buffer {
    const sections = [...this.sections.values()];
    const links: OpenSection = { table: 'links', month: 0, rows: 0, out: new ByteWriter() };
    for (const link of this.linksByTrace.values()) links.rows += writeLinkRows(links.out, link);
    for (const link of this.links.values()) links.rows += writeLinkRows(links.out, link);
    if (links.rows > 0) sections.push(links);
    const frame = encodeFrame(sections.map(({ out, ...section }) => ({ ...section, bytes: out.bytes() })));
    if (scratch.length > mebibytes(16)) scratch = new ByteWriter(mebibytes(1));
    return frame;
  }

  private count(section: OpenSection, lengthBefore: number): void {
    section.rows++;
    this.context.ordinal++;
    this.size += section.out.length - lengthBefore;
    if (this.size > MOST_ENCODED_BYTES) {
      const most = MOST_ENCODED_BYTES / mebibytes(1);
      throw new Refusal(
        'too-large',
        `The request makes over ${most} MiB of rows, each with its resource. Send smaller batches.`,
      );
    }
  }

  private section(table: SpooledTable, timeMs: number): OpenSection {
    const hourMs = hourOf(timeMs);
    if (this.last?.hourMs === hourMs && this.last.section.table === table) return this.last.section;
    const month = monthOf(hourMs);
    let section = this.sections.get(table + month);
    if (!section) {
      const out = this.sections.size === 0 ? scratch : new ByteWriter();
      out.length = 0;
      this.sections.set(table + month, (section = { table, month, rows: 0, out }));
    }
    this.last = { section, hourMs };
    return section;
  }

  /** Most traces have one link in a request, and it is found without building a key. */
  private link(tenant: string, traceId: string, runId: string, hourMs: number, retention: Retention): Link {
    const first = this.linksByTrace.get(traceId);
    if (first?.hourMs === hourMs && first.runId === runId && first.tenant === tenant) return first;
    const [links, key] = first ? [this.links, `${traceId}${hourMs} ${tenant} ${runId}`] : [this.linksByTrace, traceId];
    let link = first && links.get(key);
    if (!link) {
      const expires = expiry(hourMs + HOUR_MS, retention.days);
      link = { tenant, traceId, runId, hourMs, firstArrival: this.context.arrival, records: 0, active: false, expires };
      links.set(key, link);
    }
    return link;
  }
}
