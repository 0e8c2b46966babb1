import { context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPLogExporter as LogsGrpc } from '@opentelemetry/exporter-logs-otlp-grpc';
import { OTLPLogExporter as LogsJson } from '@opentelemetry/exporter-logs-otlp-http';
import { OTLPLogExporter as LogsProto } from '@opentelemetry/exporter-logs-otlp-proto';
import { OTLPMetricExporter as MetricsGrpc } from '@opentelemetry/exporter-metrics-otlp-grpc';
import { OTLPMetricExporter as MetricsJson } from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPMetricExporter as MetricsProto } from '@opentelemetry/exporter-metrics-otlp-proto';
import { OTLPTraceExporter as TracesGrpc } from '@opentelemetry/exporter-trace-otlp-grpc';
import { OTLPTraceExporter as TracesJson } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as TracesProto } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BatchLogRecordProcessor, LoggerProvider } from '@opentelemetry/sdk-logs';
import { AggregationType, MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { beforeAll, describe, expect, test } from 'vitest';
import { useCollector } from '../support/collector.js';
import { T0 } from '../support/otlp.js';

const collector = useCollector(['--drift', 'false']);

const EXPORTERS = {
  grpc: [TracesGrpc, MetricsGrpc, LogsGrpc],
  protobuf: [TracesProto, MetricsProto, LogsProto],
  json: [TracesJson, MetricsJson, LogsJson],
} as const;
const SERVICES = Object.keys(EXPORTERS).flatMap((transport) => [`${transport}-none`, `${transport}-gzip`]);
const LINKED = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), traceFlags: 1 };

async function sendEverything(service: string) {
  const [transport, compression] = service.split('-') as [keyof typeof EXPORTERS, any];
  const [Traces, Metrics, Logs] = EXPORTERS[transport];
  const to = (signal: string) => ({
    compression,
    url: transport === 'grpc' ? collector.grpcUrl : `${collector.url}/v1/${signal}`,
  });
  const resource = resourceFromAttributes({
    'telemetry.sdk.language': 'nodejs',
    'service.name': service,
    'deployment.environment.name': 'test',
    replicas: 3,
  });

  const tracing = new BasicTracerProvider({
    resource,
    spanProcessors: [new BatchSpanProcessor(new Traces(to('traces')))],
  });
  const tracer = tracing.getTracer('library', '1.2.3');
  const attributes = { text: 'naïve 😀', whole: -7, fraction: 0.25, flag: true, list: ['a', 'b'] };
  const root = tracer.startSpan('root', { startTime: [T0 / 1000, 123_456_789], kind: SpanKind.SERVER, attributes });
  const inRoot = trace.setSpan(context.active(), root);
  const child = tracer.startSpan(
    'child',
    { startTime: T0 + 200, links: [{ context: LINKED, attributes: { why: 'retry' } }] },
    inRoot,
  );
  child.addEvent('checkpoint', { step: 2 }, T0 + 250).setStatus({ code: SpanStatusCode.ERROR, message: 'it broke' });
  child.end(T0 + 300);
  root.end([T0 / 1000 + 1, 123_456_789]);

  const logging = new LoggerProvider({
    resource,
    processors: [new BatchLogRecordProcessor({ exporter: new Logs(to('logs')) })],
  });
  const body = { nested: { list: [1, 'two', { three: true }] } };
  logging
    .getLogger('library')
    .emit({ eventName: 'noted', timestamp: T0 + 260, severityNumber: 9, body, context: inRoot });

  const reader = new PeriodicExportingMetricReader({
    exporter: new Metrics(to('metrics')),
    exportIntervalMillis: 600_000,
  });
  const views = [{ instrumentName: 'sizes', aggregation: { type: AggregationType.EXPONENTIAL_HISTOGRAM as const } }];
  const measuring = new MeterProvider({ resource, readers: [reader], views });
  const meter = measuring.getMeter('library');
  const [counter, waits, sizes] = [
    meter.createCounter('calls'),
    meter.createHistogram('waits'),
    meter.createHistogram('sizes'),
  ];
  // The second round widens the exponential histogram's buckets.
  for (const value of [3, 4000]) {
    counter.add(value, { tool: 'search' });
    waits.record(value);
    sizes.record(value);
    await measuring.forceFlush();
  }
  await Promise.all([tracing.shutdown(), logging.shutdown(), measuring.shutdown()]);
}

beforeAll(async () => {
  await Promise.all(SERVICES.map(sendEverything));
  await collector.flush();
});

describe('the official exporters deliver the same rows', () => {
  const byService = async (query: string) => {
    const rows = await collector.sql(query);
    return SERVICES.map((name) => rows.flatMap(({ service, ...row }) => (service === name ? [row] : [])));
  };
  const everywhere = (rows: object[]) => SERVICES.map(() => rows);

  test('spans', async () => {
    const rows = await byService(`
      SELECT service, environment, SpanName, SpanKind, toString(Timestamp) AS at, Duration, StatusCode, StatusMessage,
        SpanAttributes, ResourceAttributes['replicas'] AS replicas, ScopeName, ScopeVersion, ParentSpanId != '' AS is_child,
        "Events.Name" AS events, "Events.Attributes" AS event_attributes, "Links.TraceId" AS links, "Links.Attributes" AS link_attributes
      FROM otel_traces ORDER BY Timestamp`);
    const common = { environment: 'test', replicas: '3', ScopeName: 'library', ScopeVersion: '1.2.3' };
    expect(rows).toEqual(
      everywhere([
        {
          ...{
            ...common,
            SpanName: 'root',
            SpanKind: 'Server',
            at: '2026-06-01 10:00:00.123456789',
            Duration: 1e9,
            is_child: 0,
          },
          ...{
            StatusCode: 'Unset',
            StatusMessage: '',
            events: [],
            event_attributes: [],
            links: [],
            link_attributes: [],
          },
          SpanAttributes: { text: 'naïve 😀', whole: '-7', fraction: '0.25', flag: 'true', list: '["a","b"]' },
        },
        {
          ...{
            ...common,
            SpanName: 'child',
            SpanKind: 'Internal',
            at: '2026-06-01 10:00:00.200000000',
            Duration: 1e8,
            is_child: 1,
          },
          ...{ StatusCode: 'Error', StatusMessage: 'it broke', SpanAttributes: {}, events: ['checkpoint'] },
          ...{ event_attributes: [{ step: '2' }], links: [LINKED.traceId], link_attributes: [{ why: 'retry' }] },
        },
      ]),
    );
  });

  test('log records and span events', async () => {
    const rows = await byService(`
      SELECT service, signal, name, body, severity, span_id IN (SELECT toString(span_id) FROM spans) AS has_span FROM events ORDER BY time`);
    expect(rows).toEqual(
      everywhere([
        { signal: 'span_event', name: 'checkpoint', body: '', severity: 0, has_span: 1 },
        {
          signal: 'log',
          name: 'noted',
          body: '{"nested":{"list":[1,"two",{"three":true}]}}',
          severity: 9,
          has_span: 1,
        },
      ]),
    );
  });

  test('metrics, whose cumulative points add up to the true totals', async () => {
    const rows = await byService(`
      SELECT service, name, type, sum(value) AS total, sum(count) AS observations, sum(arraySum(bucket_counts)) AS in_buckets
      FROM metrics GROUP BY ALL ORDER BY name`);
    expect(rows).toEqual(
      everywhere([
        { name: 'calls', type: 'sum', total: 4003, observations: null, in_buckets: 0 },
        { name: 'sizes', type: 'exponential_histogram', total: 4003, observations: 2, in_buckets: 2 },
        { name: 'waits', type: 'histogram', total: 4003, observations: 2, in_buckets: 2 },
      ]),
    );
  });

  test('a trace with no agent activity makes no run', async () => {
    expect(await collector.sql('SELECT run_id FROM runs')).toEqual([]);
  });
});
