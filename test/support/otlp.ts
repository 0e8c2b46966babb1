// Builders of OTLP/JSON for tests.
import { createHash } from 'node:crypto';

/** An hour that is safely in the past, so that a test's spans share it. */
export const T0 = Date.UTC(2026, 5, 1, 10);

/** A stable id from any label. One that is already an id stays as it is. */
export const hexId = (label: string, length: number) =>
  label.length === length && /^[0-9a-f]+$/.test(label)
    ? label
    : createHash('sha256').update(label).digest('hex').slice(0, length);
export const traceId = (label: string) => hexId(label, 32);
export const spanId = (label: string) => hexId(label, 16);
export const nanos = (ms: number) => String(BigInt(Math.round(ms * 1000)) * 1000n);

export function anyValue(value: unknown): object {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return value ? { kvlistValue: { values: keyValues(value as Record<string, unknown>) } } : {};
}

export const keyValues = (attributes: Record<string, unknown> = {}) =>
  Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : [{ key, value: anyValue(value) }]));

export interface SpanSpec {
  trace: string;
  id: string;
  parent?: string;
  name?: string;
  /** Milliseconds after T0. */
  at?: number;
  ms?: number;
  attributes?: Record<string, unknown>;
  events?: { name: string; at?: number; attributes?: Record<string, unknown> }[];
  error?: string;
}

export function span({ trace, id, parent, name = id, at = 0, ms = 10, attributes, events = [], error }: SpanSpec) {
  return {
    traceId: traceId(trace),
    spanId: spanId(id),
    parentSpanId: parent && spanId(parent),
    name,
    startTimeUnixNano: nanos(T0 + at),
    endTimeUnixNano: nanos(T0 + at + ms),
    attributes: keyValues(attributes),
    events: events.map((event) => ({
      name: event.name,
      timeUnixNano: nanos(T0 + (event.at ?? at)),
      attributes: keyValues(event.attributes),
    })),
    status: error === undefined ? {} : { code: 2, message: error },
  };
}

export interface LogSpec {
  trace?: string;
  span?: string;
  name?: string;
  at?: number;
  body?: unknown;
  attributes?: Record<string, unknown>;
}

export function log({ trace, span: owner, name, at = 0, body, attributes }: LogSpec) {
  return {
    traceId: trace && traceId(trace),
    spanId: owner && spanId(owner),
    eventName: name,
    timeUnixNano: nanos(T0 + at),
    body: body === undefined ? undefined : anyValue(body),
    attributes: keyValues(attributes),
  };
}

const resourceOf = (attributes: object) => ({ attributes: keyValues({ 'service.name': 'test', ...attributes }) });

export const traces = (spans: object[], resource = {}, scope = 'test') => ({
  resourceSpans: [{ resource: resourceOf(resource), scopeSpans: [{ scope: { name: scope }, spans }] }],
});
export const logs = (logRecords: object[], resource = {}, scope = 'test') => ({
  resourceLogs: [{ resource: resourceOf(resource), scopeLogs: [{ scope: { name: scope }, logRecords }] }],
});
export const metrics = (list: object[], resource = {}, scope = 'test') => ({
  resourceMetrics: [{ resource: resourceOf(resource), scopeMetrics: [{ scope: { name: scope }, metrics: list }] }],
});

/** Attributes of the three commonest GenAI spans. */
export const agent = (name: string, more = {}) => ({
  'gen_ai.operation.name': 'invoke_agent',
  'gen_ai.agent.name': name,
  ...more,
});
export const chat = (input?: number, output?: number, more = {}) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'gpt-4o-mini',
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
  ...more,
});
export const tool = (name: string, more = {}) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  ...more,
});
