import { ValueType, type Attribute } from '../../model/attributes.js';
import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { Source } from '../../model/bytes/source.js';
import type { TraceRecord } from '../../model/record.js';
import { STATUSES } from '../../model/vocabulary.js';
import { attributesJson, textLast, writeShape, writeValue, writeValues } from './attribute-columns.js';
import { EMITTER_COLUMNS } from './emitter-columns.js';
import { expiry, type Retention } from './expiry.js';
import { FACT_COLUMNS, writeFacts } from './facts-column.js';

/** What the sender sent, in the order written. Records are read back in this order too. */
export const SENT_COLUMNS = [
  ...EMITTER_COLUMNS,
  ...['is_log', 'start_time', 'duration_ns', 'parent_span_id', 'name', 'level', 'flags', 'status', 'status_message'],
  ...['shape', 'plain', 'text', 'body', 'extra', 'link_attributes'],
  ...['event_shapes', 'event_names', 'event_times', 'event_plain', 'event_text'],
];

export const RECORD_COLUMNS = [
  ...['tenant', 'trace_id', 'span_id'],
  ...FACT_COLUMNS,
  ...SENT_COLUMNS,
  ...['revision', 'collector', 'arrival', 'ordinal', 'expires', 'text_expires'],
];

/** What the rows of one request share. */
export interface RowContext {
  collector: number;
  /** Microseconds since the epoch, and never the same for two requests to one collector. */
  arrival: number;
  /** The row's place in its request. */
  ordinal: number;
  emitter: Source;
  /** How often each log record's content has been seen in the request. */
  logsSeen: Map<string, number>;
}

const NO_TRACE = '\0'.repeat(32);
const NO_SPAN = '\0'.repeat(16);

export function writeRecordRow(
  out: ByteWriter,
  record: TraceRecord,
  timeMs: number,
  tenant: string,
  retention: Retention,
  context: RowContext,
): void {
  out.string(tenant);
  out.ascii(record.traceId || NO_TRACE);
  const spanIdAt = out.length;
  out.ascii(record.spanId || NO_SPAN);
  writeFacts(out, record.facts);

  const sentAt = out.length;
  writeSent(out, record, context.emitter);
  if (record.signal === 'log') out.source.buffer.write(logId(out, sentAt, context.logsSeen), spanIdAt, 'latin1');

  out.uint64(revisionOf(record, out.length - sentAt));
  out.uint32(context.collector);
  out.uint64(context.arrival);
  out.uint32(context.ordinal);
  out.uint32(expiry(timeMs, retention.days));
  out.uint32(expiry(timeMs, retention.textDays));
}

function writeSent(out: ByteWriter, record: TraceRecord, emitter: Source): void {
  out.append(emitter);
  out.uint8(record.signal === 'log' ? 1 : 0);
  out.bigUint64(record.startNs);
  out.bigUint64(record.durationNs);
  out.ascii(record.parentSpanId || NO_SPAN);
  out.string(record.name);
  out.uint8(record.level > 255 ? 0 : record.level);
  out.uint32(record.flags);
  out.uint8(STATUSES.indexOf(record.status));
  out.string(record.statusMessage);

  const attributes = textLast(record.attributes);
  writeShape(out, attributes);
  writeValues(out, attributes, false);
  writeValues(out, attributes, true);
  if (record.body) writeValue(out, record.body);
  else out.string('');
  out.string(extraJson(record));
  out.varint(record.links?.length ?? 0);
  if (record.links) for (const link of record.links) out.string(attributesJson(link.attributes));

  const { events } = record;
  if (events.length === 0) {
    for (let column = 0; column < 5; column++) out.varint(0);
    return;
  }
  const lists = events.map((event) => textLast(event.attributes));
  const column = (write: (list: Attribute[], index: number) => void): void => {
    out.varint(events.length);
    lists.forEach(write);
  };
  column((list) => writeShape(out, list));
  column((_, index) => out.string(events[index].name));
  column((_, index) => out.bigUint64(events[index].timeNs));
  column((list) => writeValues(out, list, false));
  column((list) => writeValues(out, list, true));
}

function extraJson({ rare, links, body }: TraceRecord): string {
  const bodyType = body && body.type !== ValueType.string ? body.type : undefined;
  if (!rare && !links && !bodyType) return '';
  return JSON.stringify({ ...rare, bodyType, links: links?.map((link) => ({ ...link, attributes: undefined })) });
}

/** A resent log record gets the same id, and so is stored once. Equal records within one request stay apart. */
function logId({ source, length }: ByteWriter, from: number, seen: Map<string, number>): string {
  const hex = (half: number): string => (half >>> 0).toString(16).padStart(8, '0');
  const high = source.hash(from, length, 1);
  const low = source.hash(from, length, 0x5bd1e995);
  const id = hex(high) + hex(low);
  const repeats = seen.get(id) ?? 0;
  seen.set(id, repeats + 1);
  return repeats === 0 ? id : hex(high) + hex(low + repeats);
}

/** Which of two copies of a span is kept, whatever their order: the imported, then the longer, then the larger. */
function revisionOf({ facts, durationNs }: TraceRecord, size: number): number {
  const durationMs = Math.min(Math.floor(Number(durationNs) / 1e6), 2 ** 28 - 1);
  return (facts.imported ? 2 ** 52 : 0) + durationMs * 2 ** 24 + Math.min(size, 2 ** 24 - 1);
}
