// Records as OTLP/JSON, with their values' types and every digit of their integers and times.
import { perKey, ValueType, type Attribute } from '../../model/attributes.js';
import { parseJson } from '../../model/json.js';
import type { Emitter, TraceRecord } from '../../model/record.js';
import { STATUSES } from '../../model/vocabulary.js';

export function recordJson(record: TraceRecord): string {
  const { traceId, name, level, startNs, attributes, rare = {} } = record;
  const flags = record.flags || undefined;
  const droppedAttributesCount = rare.droppedAttributes;
  if (record.signal === 'log') {
    const log = {
      traceId,
      flags,
      spanId: record.parentSpanId || undefined,
      timeUnixNano: String(startNs),
      observedTimeUnixNano: rare.observedTimeNs,
      eventName: name || undefined,
      severityNumber: level || undefined,
      severityText: rare.severityText,
      droppedAttributesCount,
    };
    return objectJson(log, attributes, record.body && `,"body":${anyValue(record.body)}`);
  }
  const span = {
    traceId,
    flags,
    spanId: record.spanId,
    parentSpanId: record.parentSpanId || undefined,
    traceState: rare.traceState,
    name,
    kind: level,
    startTimeUnixNano: String(startNs),
    endTimeUnixNano: String(startNs + record.durationNs),
    status: { code: STATUSES.indexOf(record.status), message: record.statusMessage || undefined },
    droppedAttributesCount,
    droppedEventsCount: rare.droppedEvents,
    droppedLinksCount: rare.droppedLinks,
  };
  const events = record.events.map((event) =>
    objectJson({ name: event.name, timeUnixNano: String(event.timeNs) }, event.attributes),
  );
  const links = record.links?.map(({ attributes: own, ...link }) => objectJson(link, own));
  return objectJson(span, attributes, `,"events":[${events}]${links ? `,"links":[${links}]` : ''}`);
}

/** One item of `resourceSpans` or `resourceLogs`, around records that are JSON already. */
export function resourceJson(emitter: Emitter, signal: TraceRecord['signal'], records: string[]): string {
  const [scopes, list] = signal === 'span' ? ['scopeSpans', 'spans'] : ['scopeLogs', 'logRecords'];
  const schema = (url: string): string => (url ? `,"schemaUrl":${JSON.stringify(url)}` : '');
  const resource = objectJson({}, emitter.resource) + schema(emitter.resourceSchemaUrl);
  const scope =
    objectJson({ name: emitter.scopeName, version: emitter.scopeVersion }, emitter.scopeAttributes) +
    schema(emitter.scopeSchemaUrl);
  return `{"resource":${resource},"${scopes}":[{"scope":${scope},"${list}":[${records.join(',')}]}]}`;
}

const beforeValue = perKey((name) => `{"key":${JSON.stringify(name)},"value":`);

/** Attributes are written as text, as objects for them would take most of the time. `more` begins with a comma. */
function objectJson(plain: object, attributes: Attribute[], more = ''): string {
  const members = JSON.stringify(plain).slice(1, -1);
  const items = attributes.map((attribute) => `${beforeValue(attribute.key)}${anyValue(attribute)}}`);
  return `{${members}${members && ','}"attributes":[${items.join(',')}]${more}}`;
}

function anyValue(attribute: Attribute): string {
  const text = attribute.text();
  switch (attribute.type) {
    case ValueType.int:
      return `{"intValue":${JSON.stringify(text)}}`;
    case ValueType.double:
      return `{"doubleValue":${JSON.stringify(attribute.value())}}`;
    case ValueType.bool:
      return `{"boolValue":${attribute.value()}}`;
    case ValueType.bytes:
      return `{"bytesValue":${JSON.stringify(text)}}`;
    case ValueType.json:
      return JSON.stringify(parseJson(nestedValue(text)) ?? { stringValue: text });
    case ValueType.empty:
      return '{}';
    default:
      return `{"stringValue":${JSON.stringify(text)}}`;
  }
}

const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|[^\s,[\]{}"]+/g;

/** Rewrites stored JSON token by token, because parsing it would round large integers and reorder keys. */
function nestedValue(json: string): string {
  const closers: string[] = [];
  return json.replace(TOKEN, (token, text?: string, colon?: string) => {
    if (colon) return `{"key":${text},"value":`;
    if (token === '[' || token === '{') {
      closers.push(token === '{' ? '}' : '');
      return `{"${token === '{' ? 'kvlistValue' : 'arrayValue'}":{"values":[`;
    }
    const ends = token === ']' || token === '}';
    if (ends) closers.pop();
    return (ends ? ']}}' : scalarValue(token)) + (closers.at(-1) ?? '');
  });
}

function scalarValue(token: string): string {
  if (token === 'null') return '{}';
  if (token.startsWith('"')) return `{"stringValue":${token}}`;
  if (token === 'true' || token === 'false') return `{"boolValue":${token}}`;
  const isInt = /^-?\d+$/.test(token) && BigInt.asIntN(64, BigInt(token)) === BigInt(token);
  return isInt ? `{"intValue":"${token}"}` : `{"doubleValue":${token}}`;
}
