// Records as OTLP/JSON, with their values' types and every digit of their integers and times.
import { parseJson, ValueType, type Attribute } from '../../model/attributes.js';
import type { Emitter, TraceRecord } from '../../model/record.js';
import { STATUSES } from '../../model/vocabulary.js';

export function recordJson(record: TraceRecord): string {
  const { traceId, name, level, startNs, rare = {} } = record;
  const common = {
    traceId,
    flags: record.flags || undefined,
    attributes: keyValues(record.attributes),
    droppedAttributesCount: rare.droppedAttributes,
  };
  if (record.signal === 'log') {
    return JSON.stringify({
      ...common,
      spanId: record.parentSpanId || undefined,
      timeUnixNano: String(startNs),
      observedTimeUnixNano: rare.observedTimeNs,
      eventName: name || undefined,
      severityNumber: level || undefined,
      severityText: rare.severityText,
      body: record.body && anyValue(record.body),
    });
  }
  return JSON.stringify({
    ...common,
    spanId: record.spanId,
    parentSpanId: record.parentSpanId || undefined,
    traceState: rare.traceState,
    name,
    kind: level,
    startTimeUnixNano: String(startNs),
    endTimeUnixNano: String(startNs + record.durationNs),
    status: { code: STATUSES.indexOf(record.status), message: record.statusMessage || undefined },
    events: record.events.map((event) => ({
      name: event.name,
      timeUnixNano: String(event.timeNs),
      attributes: keyValues(event.attributes),
    })),
    links: record.links?.map((link) => ({ ...link, attributes: keyValues(link.attributes) })),
    droppedEventsCount: rare.droppedEvents,
    droppedLinksCount: rare.droppedLinks,
  });
}

/** One item of `resourceSpans` or `resourceLogs`, around records that are JSON already. */
export function resourceJson(emitter: Emitter, signal: TraceRecord['signal'], records: string[]): string {
  const [scopes, list] = signal === 'span' ? ['scopeSpans', 'spans'] : ['scopeLogs', 'logRecords'];
  const open = (value: object): string => JSON.stringify(value).slice(0, -1);
  const resource = open({
    resource: { attributes: keyValues(emitter.resource) },
    schemaUrl: emitter.resourceSchemaUrl || undefined,
  });
  const scope = open({
    scope: { name: emitter.scopeName, version: emitter.scopeVersion, attributes: keyValues(emitter.scopeAttributes) },
    schemaUrl: emitter.scopeSchemaUrl || undefined,
  });
  return `${resource},"${scopes}":[${scope},"${list}":[${records.join(',')}]}]}`;
}

function keyValues(attributes: Attribute[]): object[] {
  return attributes.map((attribute) => ({ key: attribute.key.name, value: anyValue(attribute) }));
}

function anyValue(attribute: Attribute): unknown {
  const text = attribute.text();
  switch (attribute.type) {
    case ValueType.int:
      return { intValue: text };
    case ValueType.double:
      return { doubleValue: attribute.value() };
    case ValueType.bool:
      return { boolValue: attribute.value() };
    case ValueType.bytes:
      return { bytesValue: text };
    case ValueType.json:
      return parseJson(nestedValue(text)) ?? { stringValue: text };
    case ValueType.empty:
      return {};
    default:
      return { stringValue: text };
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
