import type { Incident } from '../../../model/facts.js';
import type { NativeFields } from '../../../model/native-attributes.js';
import { spanIdOf, type ImportedSpan } from '../span.js';
import { fieldsOf, spanEvent, type LloyalEvent } from './event.js';

/** A run's spans while they are built. Their times are still the file's `ts`. */
export class Tree {
  readonly root: ImportedSpan;
  readonly spans: ImportedSpan[];
  /** By the `traceId` of an event: the span that the events below it belong to. */
  readonly opened = new Map<number | undefined, ImportedSpan>();
  private readonly ids = new Set<string>();

  constructor(first: LloyalEvent) {
    this.root = { spanId: spanIdOf('run'), name: 'run', startMs: first.ts, endMs: first.ts, fields: { kind: 'run' } };
    this.spans = [this.root];
  }

  enclosing({ parentTraceId }: LloyalEvent): ImportedSpan | undefined {
    return this.opened.get(parentTraceId);
  }

  /** Adds a span for an event. The event's fields, but for those `used`, become its attributes. */
  add(event: LloyalEvent, parent: ImportedSpan, name: string, fields: NativeFields, ...used: string[]): ImportedSpan {
    let spanId = spanIdOf(event.traceId, event.ts, fields.kind);
    while (this.ids.has(spanId)) spanId = spanIdOf(spanId);
    this.ids.add(spanId);
    const span: ImportedSpan = {
      spanId,
      parentSpanId: parent.spanId,
      name,
      startMs: event.ts,
      endMs: event.ts,
      fields,
    };
    this.spans.push(span);
    return this.extend(span, event, ...used);
  }

  /** Takes a later event, such as a call's result, into a span. */
  extend(span: ImportedSpan, event: LloyalEvent, ...used: string[]): ImportedSpan {
    const { attributes, fields } = fieldsOf(event, ...used);
    span.attributes = { ...attributes, ...span.attributes };
    if (fields.payload) span.fields.payload = { ...(span.fields.payload as object), ...fields.payload };
    span.endMs = Math.max(span.endMs, event.ts);
    return span;
  }

  /** Keeps an event as it is, on a span. */
  log(span: ImportedSpan, event: LloyalEvent, incident?: Incident): void {
    (span.events ??= []).push(spanEvent(event));
    if (incident) (span.fields.incidents ??= []).push({ ...incident, timeMs: event.ts });
  }

  /** Makes each span cover those below it, as a scope that was never closed must. */
  stretch(): void {
    const byId = new Map(this.spans.map((span) => [span.spanId, span]));
    for (const span of this.spans.toReversed()) {
      const parent = byId.get(span.parentSpanId ?? '');
      if (parent && parent !== this.root) parent.endMs = Math.max(parent.endMs, span.endMs);
    }
  }
}
