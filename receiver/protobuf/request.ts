import { messageOf, Refusal } from '../../model/errors.js';
import type { Emitter, RecordSink } from '../../model/record.js';
import type { Signal } from '../../model/vocabulary.js';
import { forgetKeysIfMany, readAttribute } from './attributes.js';
import { readLog } from './log.js';
import { readPoint } from './metric-point.js';
import { readMetricHeader } from './metric.js';
import { readSpan } from './span.js';
import { BYTES, FIXED64, Wire } from './wire.js';

const FIRST = (1 << 3) | BYTES;
const SECOND = (2 << 3) | BYTES;
const SCHEMA_URL = (3 << 3) | BYTES;
const MOST_REASONS = 5;

/** The items of a request that were left out, by reason. */
export class Rejections {
  readonly counts = new Map<string, number>();
  total = 0;

  add(reason: string): void {
    this.total++;
    const known = this.counts.has(reason) || this.counts.size < MOST_REASONS ? reason : 'of other faults';
    this.counts.set(known, (this.counts.get(known) ?? 0) + 1);
  }

  describe(): string {
    return [...this.counts].map(([reason, count]) => `${count} rejected because ${reason}`).join('; ');
  }
}

/** Walks an export request, and gives each valid item to the sink. The three signals share their outer layout. */
export function readRequest(bytes: Buffer, signal: Signal, sink: RecordSink, rejections: Rejections): void {
  forgetKeysIfMany();
  const wire = new Wire(bytes);
  // A fault inside one item costs that item alone: its length says where the next begins.
  const guarded = <T>(read: (wire: Wire, end: number, owner: T) => unknown, end: number, owner: T): unknown => {
    try {
      wire.beginRecord();
      return read(wire, end, owner);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return `it cannot be decoded: ${messageOf(error)}`;
    }
  };
  const readItems = (end: number, emitter: Emitter): void => {
    if (signal !== 'metrics') {
      const record = guarded(signal === 'traces' ? readSpan : readLog, end, emitter) as ReturnType<typeof readSpan>;
      return typeof record === 'string' ? rejections.add(record) : sink.record(record);
    }
    const { metric, dataStart, dataEnd, fault } = readMetricHeader(wire, end, emitter);
    if (fault && dataStart === dataEnd) rejections.add(fault);
    wire.each(dataStart, dataEnd, FIRST, (pointEnd) => {
      const point = fault ?? (guarded(readPoint, pointEnd, metric) as ReturnType<typeof readPoint>);
      if (typeof point === 'string') rejections.add(point);
      else if (point) sink.point(point);
    });
  };

  wire.each(0, bytes.length, FIRST, (resourceEnd) => {
    const resourceStart = wire.pos;
    const resource = readResource(wire, resourceEnd);
    wire.each(resourceStart, resourceEnd, SECOND, (scopeEnd) => {
      const scopeStart = wire.pos;
      const emitter = readScope(wire, scopeEnd, resource);
      sink.emitter(emitter);
      wire.each(scopeStart, scopeEnd, SECOND, (itemEnd) => readItems(itemEnd, emitter));
    });
  });
}

type Resource = Pick<Emitter, 'resource' | 'resourceSchemaUrl'>;

function readResource(wire: Wire, end: number): Resource {
  wire.beginRecord();
  const found: Resource = { resource: [], resourceSchemaUrl: '' };
  for (let tag; (tag = wire.next(end));) {
    if (tag === FIRST) {
      const innerEnd = wire.enter(end);
      while ((tag = wire.next(innerEnd))) {
        if (tag === FIRST) readAttribute(wire, innerEnd, found.resource);
        else wire.pass(tag);
      }
    } else if (tag === SCHEMA_URL) found.resourceSchemaUrl = wire.text(end);
    else wire.pass(tag);
  }
  return found;
}

function readScope(wire: Wire, end: number, { resource, resourceSchemaUrl }: Resource): Emitter {
  wire.beginRecord();
  const emitter: Emitter = {
    resource,
    resourceSchemaUrl,
    scopeName: '',
    scopeVersion: '',
    scopeAttributes: [],
    scopeSchemaUrl: '',
  };
  for (let tag; (tag = wire.next(end));) {
    if (tag === FIRST) {
      const innerEnd = wire.enter(end);
      while ((tag = wire.next(innerEnd))) {
        if (tag === FIRST) emitter.scopeName = wire.text(innerEnd);
        else if (tag === SECOND) emitter.scopeVersion = wire.text(innerEnd);
        else if (tag === ((3 << 3) | BYTES)) readAttribute(wire, innerEnd, emitter.scopeAttributes);
        else wire.pass(tag);
      }
    } else if (tag === SCHEMA_URL) emitter.scopeSchemaUrl = wire.text(end);
    else wire.pass(tag);
  }
  return emitter;
}

/** For senders that post every signal to one URL: tells from the first telling item which signal a request holds. */
export function sniffSignal(bytes: Buffer): Signal {
  const wire = new Wire(bytes);
  let found: Signal | undefined;
  const inspect = (end: number): void => {
    let named = false;
    for (let tag; !found && (tag = wire.next(end)); wire.pass(tag)) {
      // Spans keep their times in fields 7 and 8, log records in 1 and 11, and metrics have none at this level.
      if ((tag & 7) === FIXED64) found = tag >>> 3 === 7 || tag >>> 3 === 8 ? 'traces' : 'logs';
      named ||= tag === FIRST;
    }
    found ??= named ? 'metrics' : 'logs';
  };
  wire.each(0, bytes.length, FIRST, (resourceEnd) =>
    wire.each(wire.pos, resourceEnd, SECOND, (scopeEnd) => wire.each(wire.pos, scopeEnd, SECOND, inspect)),
  );
  return found ?? 'traces';
}
