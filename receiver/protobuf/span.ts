import { LAST_TIME_NS } from '../../model/limits.js';
import { TraceRecord, type Emitter, type SpanEvent, type SpanLink } from '../../model/record.js';
import { STATUSES } from '../../model/vocabulary.js';
import { readAttribute } from './attributes.js';
import { BYTES, FIXED32, FIXED64, REJECTION_TAG, VARINT, type Wire } from './wire.js';

/** Returns the span, or the reason why it is rejected. */
export function readSpan(wire: Wire, end: number, emitter: Emitter): TraceRecord | string {
  const span = new TraceRecord('span', emitter);
  let endNs = 0n;
  for (let tag; (tag = wire.next(end));) {
    switch (tag) {
      case (9 << 3) | BYTES:
        readAttribute(wire, end, span.attributes);
        break;
      case (1 << 3) | BYTES:
        span.traceId = wire.id(end, 16);
        break;
      case (2 << 3) | BYTES:
        span.spanId = wire.id(end, 8);
        break;
      case (3 << 3) | BYTES:
        noteRare(span, 'traceState', wire.text(end));
        break;
      case (4 << 3) | BYTES:
        span.parentSpanId = wire.id(end, 8);
        break;
      case (5 << 3) | BYTES:
        span.name = wire.text(end);
        break;
      case (6 << 3) | VARINT:
        span.level = wire.uint32();
        break;
      case (7 << 3) | FIXED64:
        span.startNs = wire.unsigned64();
        break;
      case (8 << 3) | FIXED64:
        endNs = wire.unsigned64();
        break;
      case (10 << 3) | VARINT:
        noteRare(span, 'droppedAttributes', wire.uint32());
        break;
      case (11 << 3) | BYTES:
        span.events.push(readEvent(wire, wire.enter(end)));
        break;
      case (12 << 3) | VARINT:
        noteRare(span, 'droppedEvents', wire.uint32());
        break;
      case (13 << 3) | BYTES:
        (span.links ??= []).push(readLink(wire, wire.enter(end)));
        break;
      case (14 << 3) | VARINT:
        noteRare(span, 'droppedLinks', wire.uint32());
        break;
      case (15 << 3) | BYTES:
        readStatus(wire, wire.enter(end), span);
        break;
      case (16 << 3) | FIXED32:
        span.flags = wire.fixed32();
        break;
      case REJECTION_TAG:
        return wire.text(end);
      default:
        wire.pass(tag);
    }
  }

  if (!span.traceId) return 'its trace id is not 16 bytes (32 hex digits), or is all zero';
  if (!span.spanId) return 'its span id is not 8 bytes (16 hex digits), or is all zero';
  span.startNs ||= endNs;
  if (span.startNs === 0n) return 'it has no start time and no end time';
  if (span.startNs > LAST_TIME_NS) return 'its start time is after the year 2105';
  if (endNs > span.startNs && endNs <= LAST_TIME_NS) span.durationNs = endNs - span.startNs;
  for (const event of span.events) if (event.timeNs === 0n || event.timeNs > LAST_TIME_NS) event.timeNs = span.startNs;
  return span;
}

type Rare = NonNullable<TraceRecord['rare']>;

export function noteRare<Field extends keyof Rare>(record: TraceRecord, field: Field, value: Rare[Field]): void {
  if (value) (record.rare ??= {})[field] = value;
}

function readEvent(wire: Wire, end: number): SpanEvent {
  wire.countItem();
  const event: SpanEvent = { name: '', timeNs: 0n, attributes: [] };
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((1 << 3) | FIXED64)) event.timeNs = wire.unsigned64();
    else if (tag === ((2 << 3) | BYTES)) event.name = wire.text(end);
    else if (tag === ((3 << 3) | BYTES)) readAttribute(wire, end, event.attributes);
    else wire.pass(tag);
  }
  return event;
}

function readLink(wire: Wire, end: number): SpanLink {
  wire.countItem();
  const link: SpanLink = { traceId: '', spanId: '', traceState: '', flags: 0, attributes: [] };
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((1 << 3) | BYTES)) link.traceId = wire.id(end, 16);
    else if (tag === ((2 << 3) | BYTES)) link.spanId = wire.id(end, 8);
    else if (tag === ((3 << 3) | BYTES)) link.traceState = wire.text(end);
    else if (tag === ((4 << 3) | BYTES)) readAttribute(wire, end, link.attributes);
    else if (tag === ((6 << 3) | FIXED32)) link.flags = wire.fixed32();
    else wire.pass(tag);
  }
  return link;
}

function readStatus(wire: Wire, end: number, span: TraceRecord): void {
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((2 << 3) | BYTES)) span.statusMessage = wire.text(end);
    else if (tag === ((3 << 3) | VARINT)) span.status = STATUSES[wire.uint32()] ?? 'unset';
    else wire.pass(tag);
  }
}
