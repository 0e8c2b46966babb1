import { ByteWriter } from '../model/bytes/byte-writer.js';
import { Refusal } from '../model/errors.js';
import { showsAgentActivity } from '../model/facts.js';
import { mebibytes, MOST_ENCODED_BYTES } from '../model/limits.js';
import type { Emitter, MetricPoint, TraceRecord } from '../model/record.js';
import { HOUR_MS, hourOf, monthOf } from '../model/time.js';
import { RecordColumns } from './columns/column-writers.js';
import { LogIds } from './columns/log-ids.js';
import { writeRecord, type RecordContext } from './columns/record-writer.js';
import { encodeEmitter, parseEmitter } from './rows/emitter.js';
import { expiry, type Retention } from './rows/expiry.js';
import { writeLinkRows, type Link } from './rows/link-row.js';
import { writeMetricRow } from './rows/metric-row.js';
import { encodeFrame, type SectionDraft } from './spool/frame.js';

/** One table's rows, by month. */
class Sections<Out> {
  readonly byMonth = new Map<number, { rows: number; out: Out }>();
  private readonly open: (isFirst: boolean) => Out;
  private lastHour = NaN;
  private last!: { rows: number; out: Out };

  constructor(open: (isFirst: boolean) => Out) {
    this.open = open;
  }

  /** Counts a row, and says where to write it. */
  add(hourMs: number): Out {
    if (hourMs !== this.lastHour) {
      const month = monthOf(hourMs);
      this.last = this.byMonth.get(month) ?? { rows: 0, out: this.open(this.byMonth.size === 0) };
      this.byMonth.set(month, this.last);
      this.lastHour = hourMs;
    }
    this.last.rows++;
    return this.last.out;
  }
}

const NO_EMITTER = encodeEmitter(parseEmitter('{}'));
/** What a record takes beside its attributes. */
const RECORD_BYTES = 140;
const MOST_BYTES_KEPT = mebibytes(16);

/** Every batch writes its first month here: encoding is synchronous, and this memory is already warm. */
let warmColumns = new RecordColumns();

/** Turns one request's records into a spool frame. */
export class Batch {
  private readonly context: RecordContext;
  private readonly records = new Sections((isFirst) => (isFirst ? warmColumns.clear() : new RecordColumns()));
  private readonly points = new Sections(() => new ByteWriter());
  private readonly links = new Map<string, Link>();
  private readonly linksByTrace = new Map<string, Link>();
  /** Bytes that the rows add to what was sent. */
  private growth = 0;

  constructor(collector: number, arrival: number) {
    this.context = { collector, arrival, ordinal: 0, emitter: NO_EMITTER, logIds: new LogIds() };
  }

  /** Sets the emitter of the items that follow. */
  emitter(emitter: Emitter): void {
    this.context.emitter = encodeEmitter(emitter);
    this.grow(this.context.emitter.json.length);
  }

  record(record: TraceRecord, tenant: string, retention: Retention): void {
    const timeMs = Number(record.startNs / 1_000_000n);
    writeRecord(this.records.add(hourOf(timeMs)).writers, record, timeMs, tenant, retention, this.context);
    this.context.ordinal++;
    this.grow(RECORD_BYTES);
    if (!record.traceId) return;
    const link = this.link(tenant, record.traceId, record.facts.runId ?? '', hourOf(timeMs), retention);
    link.records++;
    link.active ||= showsAgentActivity(record.facts);
    if (record.facts.joinId) this.link(tenant, record.traceId, record.facts.joinId, hourOf(timeMs), retention);
  }

  point(point: MetricPoint, tenant: string, retention: Retention): void {
    const timeMs = Number(point.timeNs / 1_000_000n);
    const { bytes } = this.context.emitter;
    writeMetricRow(this.points.add(hourOf(timeMs)), point, timeMs, tenant, retention, bytes);
    this.context.ordinal++;
    this.grow(RECORD_BYTES + bytes.buffer.length + point.metric.name.length + point.metric.description.length);
  }

  get rows(): number {
    return this.context.ordinal;
  }

  frame(): Buffer {
    const sections: SectionDraft[] = [];
    for (const [month, { rows, out }] of this.records.byMonth)
      sections.push({ table: 'records', month, rows, pieces: out.pieces() });
    for (const [month, { rows, out }] of this.points.byMonth)
      sections.push({ table: 'metric_points', month, rows, pieces: [out] });
    const links = new ByteWriter(Buffer.allocUnsafe(128 * (this.linksByTrace.size + this.links.size)));
    let rows = 0;
    for (const link of [...this.linksByTrace.values(), ...this.links.values()]) rows += writeLinkRows(links, link);
    if (rows > 0) sections.push({ table: 'links', month: 0, rows, pieces: [links] });
    const frame = encodeFrame(sections);
    if (frame.length > MOST_BYTES_KEPT) warmColumns = new RecordColumns();
    return frame;
  }

  private grow(bytes: number): void {
    this.growth += bytes;
    if (this.growth <= MOST_ENCODED_BYTES) return;
    const most = MOST_ENCODED_BYTES / mebibytes(1);
    throw new Refusal('too-large', `The request would make over ${most} MiB of rows. Send smaller batches.`);
  }

  /** Most traces have one link in a request, and it is found without building a key. */
  private link(tenant: string, traceId: string, runId: string, hourMs: number, retention: Retention): Link {
    const first = this.linksByTrace.get(traceId);
    if (first?.hourMs === hourMs && first.runId === runId && first.tenant === tenant) return first;
    const [links, key] = first ? [this.links, `${traceId}${hourMs} ${tenant} ${runId}`] : [this.linksByTrace, traceId];
    let link = first && links.get(key);
    if (!link) {
      const expires = expiry(hourMs + HOUR_MS, retention.days);
      const { arrival: firstArrival, collector } = this.context;
      link = { tenant, traceId, runId, hourMs, firstArrival, collector, records: 0, active: false, expires };
      links.set(key, link);
    }
    return link;
  }
}
