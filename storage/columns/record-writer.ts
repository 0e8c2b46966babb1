import { ValueType, type Attribute } from '../../model/attributes.js';
import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { TraceRecord } from '../../model/record.js';
import { STATUSES } from '../../model/vocabulary.js';
import { attributesJson, writeValue } from '../rows/attribute-values.js';
import type { StoredEmitter } from '../rows/emitter.js';
import { expiry, type Retention } from '../rows/expiry.js';
import type { ColumnWriters } from './column-writers.js';
import { writeFacts } from './facts.js';
import type { LogIds } from './log-ids.js';
import { shapeOf, VALUE_END } from './shape.js';

/** What the records of one request share. */
export interface RecordContext {
  collector: number;
  /** Microseconds since the epoch, and never the same for two requests to one collector. */
  arrival: number;
  /** The record's place in its request. */
  ordinal: number;
  emitter: StoredEmitter;
  logIds: LogIds;
}

type Strings = ColumnWriters['text'];
type Common = ColumnWriters['common_text'];

const NO_TRACE = '\0'.repeat(32);
const NO_SPAN = '\0'.repeat(16);

export function writeRecord(
  out: ColumnWriters,
  record: TraceRecord,
  timeMs: number,
  tenant: string,
  retention: Retention,
  context: RecordContext,
): void {
  const { emitter } = context;
  const isLog = record.signal === 'log';
  out.tenant.string(tenant);
  out.trace_id.ascii(record.traceId || NO_TRACE);
  out.span_id.ascii(isLog ? context.logIds.of(record, emitter) : record.spanId);
  out.parent_span_id.ascii(record.parentSpanId || NO_SPAN);
  out.is_log.uint8(isLog ? 1 : 0);
  out.name.string(record.name);
  out.service.string(emitter.service);
  out.environment.string(emitter.environment);
  out.emitter.string(emitter.json);
  out.start_time.bigUint64(record.startNs);
  out.duration_ns.bigUint64(record.durationNs);
  out.level.uint8(record.level > 255 ? 0 : record.level);
  out.flags.uint32(record.flags);
  out.status.uint8(STATUSES.indexOf(record.status));
  out.status_message.string(record.statusMessage);
  writeFacts(out, record.facts);

  out.shape.string(shapeOf(record.attributes));
  let size = writeValues(out.plain, out.text, out.common_text, record.attributes, record.traceId);
  if (record.body) writeValue(out.body, record.body);
  else out.body.uint8(0);
  out.extra.string(extraJson(record));
  out.link_attributes.counts.varint(record.links?.length ?? 0);
  if (record.links) for (const link of record.links) out.link_attributes.items.string(attributesJson(link.attributes));
  size += writeEvents(out, record);

  out.revision.uint64(revisionOf(record, size));
  out.collector.uint32(context.collector);
  out.arrival.uint64(context.arrival);
  out.ordinal.uint32(context.ordinal);
  out.expires.uint32(expiry(timeMs, retention.days));
  out.text_expires.uint32(expiry(timeMs, retention.textDays));
}

/**
 * Returns their size. Text that another trace has too is left empty in `text`, and stands at the same place in `common`,
 * which is dictionary-coded. What repeats within a trace stays, as its rows lie together and compress well.
 */
function writeValues(
  plain: ByteWriter,
  text: Strings,
  common: Common,
  attributes: Attribute[],
  traceId: string,
): number {
  const start = plain.open();
  let [texts, commons, size] = [0, 0, 0];
  for (const attribute of attributes) {
    if (!attribute.isText) {
      if (attribute.scalar === undefined) plain.copy(attribute.source, attribute.start, attribute.end);
      else plain.ascii(String(attribute.scalar));
      plain.uint8(VALUE_END);
      continue;
    }
    const { passage } = attribute;
    if (passage && (passage.traceId ??= traceId) !== traceId) {
      for (; commons < texts; commons++) common.items.string('');
      commons++;
      common.items.passage(passage);
      text.items.uint8(0);
    } else writeValue(text.items, attribute);
    texts++;
    size += attribute.size + 1;
  }
  plain.close(start);
  text.counts.varint(texts);
  common.counts.varint(commons);
  return size + plain.length - start;
}

function writeEvents(out: ColumnWriters, { events, traceId }: TraceRecord): number {
  out.event_shapes.counts.varint(events.length);
  out.event_names.counts.varint(events.length);
  out.event_times.counts.varint(events.length);
  out.event_plain.counts.varint(events.length);
  out.event_text.counts.varint(events.length);
  out.event_common_text.counts.varint(events.length);
  let size = 0;
  for (const { name, timeNs, attributes } of events) {
    out.event_shapes.items.string(shapeOf(attributes));
    out.event_names.items.string(name);
    out.event_times.items.bigUint64(timeNs);
    size += name.length + 1;
    size += writeValues(out.event_plain.items, out.event_text.items, out.event_common_text.items, attributes, traceId);
  }
  return size;
}

function extraJson({ rare, links, body }: TraceRecord): string {
  const bodyType = body && body.type !== ValueType.string ? body.type : undefined;
  if (!rare && !links && !bodyType) return '';
  return JSON.stringify({ ...rare, bodyType, links: links?.map((link) => ({ ...link, attributes: undefined })) });
}

/** Which of two copies of a span is kept, whatever their order: the imported, then the longer, then the larger. */
function revisionOf({ facts, durationNs }: TraceRecord, size: number): number {
  const durationMs = Math.min(Math.floor(Number(durationNs) / 1e6), 2 ** 28 - 1);
  return (facts.imported ? 2 ** 52 : 0) + durationMs * 2 ** 24 + Math.min(size, 2 ** 24 - 1);
}
