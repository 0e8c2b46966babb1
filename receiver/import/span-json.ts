// An importer's spans as OTLP/JSON. Attributes are written as text: objects for them took most of an import's time.
import { nativeAttributes, type NativeFields } from '../../model/native-attributes.js';
import { STATUSES } from '../../model/vocabulary.js';
import type { Attributes, ImportedEvent, ImportedSpan } from './span.js';

export function spanJson(traceId: string, span: ImportedSpan): string {
  const plain = JSON.stringify({
    traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    kind: 1,
    startTimeUnixNano: nanoseconds(span.startMs),
    endTimeUnixNano: nanoseconds(Math.max(span.startMs, span.endMs)),
    status: { code: STATUSES.indexOf(span.error ? 'error' : (span.status ?? 'unset')), message: span.error },
  });
  const attributes = attributesJson(span.attributes, { ...span.fields, imported: true });
  const events = span.events ? `,"events":[${span.events.map(eventJson).join(',')}]` : '';
  return `${plain.slice(0, -1)},${attributes}${events}}`;
}

function eventJson({ name, timeMs, attributes, fields }: ImportedEvent): string {
  return `{"name":${JSON.stringify(name)},"timeUnixNano":"${nanoseconds(timeMs)}",${attributesJson(attributes, fields)}}`;
}

/** The `attributes` member of an object. */
export function attributesJson(attributes: Attributes = {}, fields: NativeFields = {}): string {
  let items = '';
  for (const values of [attributes, nativeAttributes(fields)]) {
    for (const key in values) {
      const value = values[key];
      if (value !== undefined && value !== null)
        items += `${items && ','}{"key":${JSON.stringify(key)},"value":{${valueJson(value)}}}`;
    }
  }
  return `"attributes":[${items}]`;
}

function valueJson(value: unknown): string {
  if (typeof value === 'boolean') return `"boolValue":${value}`;
  if (Number.isSafeInteger(value)) return `"intValue":${value}`;
  if (typeof value === 'number') return `"doubleValue":${JSON.stringify(value)}`;
  return `"stringValue":${JSON.stringify(typeof value === 'string' ? value : JSON.stringify(value))}`;
}

function nanoseconds(ms: number): string {
  return `${Math.round(ms * 1000)}000`;
}
