import { liveText, unexpired } from '../../rows/expiry.js';
import { attributeMap, COMMON_COLUMNS, visibleTenant, type View, type ViewColumn } from '../view.js';

const MAP = 'Map(String, String)';
const TIME = "DateTime64(9, 'UTC')";
const liveList = (column: string): string => liveText(`t.${column}`, '[]', 't.');
const STATUS_MESSAGE = liveText('t.status_message', "''", 't.');
const ATTRIBUTES = attributeMap('t.shape', 't.plain', liveList('text'), 't.common_text');
const RESOURCE = `JSONExtract(toString(t.emitter), 'resource', '${MAP}')`;
const SPANS = `records AS t FINAL WHERE NOT t.is_log AND ${unexpired('t.')} AND ${visibleTenant('t.tenant')}`;
/** A row can be a few bytes on disk and hold a long system prompt, and 65,000 of those at once take gigabytes. */
const SMALL_BLOCKS = ['max_block_size = 4096'];
const SPAN_KINDS = "['Unspecified', 'Internal', 'Server', 'Client', 'Producer', 'Consumer']";

const scope = (field: string): string => `JSONExtractString(toString(t.emitter), '${field}')`;
const eachLink = (expression: string): string =>
  `arrayMap(link -> ${expression}, JSONExtractArrayRaw(t.extra, 'links'))`;
/** An id that is all zero bytes becomes the empty string. */
const optionalId = (column: string): string => `CAST(${column}, 'String')`;

const EMITTER_COLUMNS: ViewColumn[] = [
  ['resource', MAP, "The resource's attributes", RESOURCE],
  ['scope_name', 'String', 'The instrumentation scope', scope('scopeName')],
];

const spans: View = {
  name: 'spans',
  comment: 'One row per span. Usage is often repeated up a tree, so sum `model_calls` and not these attributes.',
  columns: [
    ...COMMON_COLUMNS,
    ['trace_id', 'FixedString(32)', 'Lower-case hex'],
    ['span_id', 'FixedString(16)', 'Lower-case hex'],
    ['parent_span_id', 'String', 'Empty for a root', optionalId('t.parent_span_id')],
    ['name', 'String', "The span's name"],
    [
      'kind',
      'String',
      'run, agent, model, embedding, tool, retrieval, guardrail, approval, memory, evaluation or other',
      'toString(t.kind)',
    ],
    ['start_time', TIME, 'When it began'],
    ['duration_ms', 'Float64', 'Never negative', 't.duration_ns / 1e6'],
    ['status', 'String', 'unset, ok or error', 'toString(t.status)'],
    ['status_message', 'String', 'Expires with the text', STATUS_MESSAGE],
    ['agent', 'String', 'The agent that the span itself names'],
    ['model', 'String', 'The model that answered, else the one asked for'],
    ['tool', 'String', 'The tool that was called'],
    ['attributes', MAP, 'Every attribute as text: nested values as JSON, bytes as base64', ATTRIBUTES],
    ['incomplete', 'Bool', 'The sender dropped some attributes', "toBool(JSONHas(t.extra, 'droppedAttributes'))"],
    ...EMITTER_COLUMNS,
  ],
  from: SPANS,
  settings: SMALL_BLOCKS,
};

const events: View = {
  name: 'events',
  comment: 'One row per log record or span event.',
  columns: [
    ...COMMON_COLUMNS,
    ['trace_id', 'String', 'Empty for a log record outside any trace or run', optionalId('t.trace_id')],
    ['span_id', 'String', 'The span that it belongs to, if any', optionalId('t.owner')],
    ['time', TIME, 'Its time, else when it was observed, else when it arrived'],
    ['signal', 'String', 'log or span_event'],
    ['name', 'String', "The event's name"],
    ['severity', 'UInt8', "A log record's severity number"],
    ['body', 'String', "A log record's body; JSON when it is structured", liveText('t.body', "''", 't.')],
    ['attributes', MAP, 'Every attribute as text', ATTRIBUTES],
    ...EMITTER_COLUMNS,
  ],
  from: `(
  SELECT tenant, service, environment, emitter, trace_id, parent_span_id AS owner, start_time AS time,
    'log' AS signal, name, level AS severity, body, toString(shape) AS shape, plain, text, common_text, text_expires
  FROM records FINAL
  WHERE is_log AND ${unexpired()} AND ${visibleTenant()}
  UNION ALL
  SELECT tenant, service, environment, emitter, trace_id, span_id, event_times,
    'span_event', event_names, 0, '', event_shapes, event_plain, own_text, own_common_text, text_expires
  FROM records FINAL
  ARRAY JOIN event_times, event_names, event_shapes, event_plain, arrayResize(event_text, length(event_names)) AS own_text,
    arrayResize(event_common_text, length(event_names)) AS own_common_text
  WHERE ${unexpired()} AND ${visibleTenant()}
) AS t`,
  settings: SMALL_BLOCKS,
};

const otelTraces: View = {
  name: 'otel_traces',
  comment: "One row per span, in the columns of the OpenTelemetry Collector's ClickHouse exporter.",
  columns: [
    ...COMMON_COLUMNS,
    ['Timestamp', TIME, 'When the span began', 't.start_time'],
    ['TraceId', 'FixedString(32)', 'Lower-case hex', 't.trace_id'],
    ['SpanId', 'FixedString(16)', 'Lower-case hex', 't.span_id'],
    ['ParentSpanId', 'String', 'Empty for a root', optionalId('t.parent_span_id')],
    ['TraceState', 'String', 'W3C trace state', "JSONExtractString(t.extra, 'traceState')"],
    ['SpanName', 'String', "The span's name", 't.name'],
    ['SpanKind', 'String', "OTLP's span kind", `arrayElement(${SPAN_KINDS}, if(t.level > 5, 1, t.level + 1))`],
    ['ServiceName', 'String', 'The same as `service`', 't.service'],
    ['ResourceAttributes', MAP, "The resource's attributes", RESOURCE],
    ['ScopeName', 'String', 'The instrumentation scope', scope('scopeName')],
    ['ScopeVersion', 'String', "The scope's version", scope('scopeVersion')],
    ['ScopeAttributes', MAP, "The scope's attributes", `JSONExtract(toString(t.emitter), 'scopeAttributes', '${MAP}')`],
    ['SpanAttributes', MAP, 'Every attribute as text', ATTRIBUTES],
    ['Duration', 'UInt64', 'In nanoseconds', 't.duration_ns'],
    ['StatusCode', 'String', 'Unset, Ok or Error', "arrayElement(['Unset', 'Ok', 'Error'], toInt8(t.status) + 1)"],
    ['StatusMessage', 'String', 'Expires with the text', STATUS_MESSAGE],
    ['Events.Timestamp', `Array(${TIME})`, "Each event's time", 't.event_times'],
    ['Events.Name', 'Array(String)', "Each event's name", 't.event_names'],
    [
      'Events.Attributes',
      `Array(${MAP})`,
      "Each event's attributes",
      `arrayMap((s, p, x, c) -> ${attributeMap('s', 'p', 'x', 'c')},
    t.event_shapes, t.event_plain, arrayResize(${liveList('event_text')}, length(t.event_shapes)),
    arrayResize(t.event_common_text, length(t.event_shapes)))`,
    ],
    ['Links.TraceId', 'Array(String)', "Each link's trace", eachLink("JSONExtractString(link, 'traceId')")],
    ['Links.SpanId', 'Array(String)', "Each link's span", eachLink("JSONExtractString(link, 'spanId')")],
    ['Links.TraceState', 'Array(String)', "Each link's trace state", eachLink("JSONExtractString(link, 'traceState')")],
    [
      'Links.Attributes',
      `Array(${MAP})`,
      "Each link's attributes",
      `arrayMap(json -> JSONExtract(json, '${MAP}'), arrayResize(${liveList('link_attributes')}, JSONLength(t.extra, 'links')))`,
    ],
  ],
  from: SPANS,
  settings: SMALL_BLOCKS,
};

const otelTraceTimes: View = {
  name: 'otel_traces_trace_id_ts',
  comment: 'The hours in which each trace has spans. Grafana reads it to find a trace quickly, and so can you.',
  columns: [
    COMMON_COLUMNS[0],
    ['TraceId', 'String', 'Lower-case hex', 't.id'],
    ['Start', "DateTime('UTC')", 'The start of an hour in which it has spans', 't.hour'],
    ['End', "DateTime('UTC')", 'The end of that hour', 't.hour + 3600'],
  ],
  from: `links AS t WHERE NOT t.is_run AND ${unexpired('t.')} AND ${visibleTenant('t.tenant')}`,
};

export const RECORD_VIEWS = [spans, events, otelTraces, otelTraceTimes];
