import { AttributeKey, textAttribute } from '../../model/attributes.js';
import { LAST_TIME_NS } from '../../model/limits.js';
import { TraceRecord, type Emitter } from '../../model/record.js';
import { readAttribute, readValue } from './attributes.js';
import { noteRare } from './span.js';
import { BYTES, FIXED32, FIXED64, REJECTION_TAG, VARINT, type Wire } from './wire.js';

/** Returns the log record, or the reason why it is rejected. One that gives no time is left at 0. */
export function readLog(wire: Wire, end: number, emitter: Emitter): TraceRecord | string {
  const log = new TraceRecord('log', emitter);
  let observedNs = 0n;
  for (let tag; (tag = wire.next(end));) {
    switch (tag) {
      case (1 << 3) | FIXED64:
        log.startNs = wire.unsigned64();
        break;
      case (2 << 3) | VARINT:
        log.level = wire.uint32();
        break;
      case (3 << 3) | BYTES:
        noteRare(log, 'severityText', wire.text(end));
        break;
      case (5 << 3) | BYTES:
        log.body = readValue(wire, wire.enter(end), AttributeKey.for('body'));
        break;
      case (6 << 3) | BYTES:
        readAttribute(wire, end, log.attributes);
        break;
      case (7 << 3) | VARINT:
        noteRare(log, 'droppedAttributes', wire.uint32());
        break;
      case (8 << 3) | FIXED32:
        log.flags = wire.fixed32();
        break;
      case (9 << 3) | BYTES:
        log.traceId = wire.id(end, 16);
        break;
      case (10 << 3) | BYTES:
        log.parentSpanId = wire.id(end, 8);
        break;
      case (11 << 3) | FIXED64:
        observedNs = wire.unsigned64();
        break;
      case (12 << 3) | BYTES:
        log.name = wire.text(end);
        break;
      case REJECTION_TAG:
        return wire.text(end);
      default:
        wire.pass(tag);
    }
  }

  if (!log.traceId) log.parentSpanId = '';
  log.name ||= textAttribute(log.attributes, 'event.name') ?? '';
  if (log.startNs === 0n || log.startNs > LAST_TIME_NS) log.startNs = observedNs || log.startNs;
  if (log.startNs > LAST_TIME_NS) return 'its time is after the year 2105';
  if (observedNs !== 0n && observedNs !== log.startNs) noteRare(log, 'observedTimeNs', String(observedNs));
  return log;
}
