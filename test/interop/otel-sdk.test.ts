import { join } from 'node:path';
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace, type HrTime } from '@opentelemetry/api';
import { SeverityNumber } from '@opentelemetry/api-logs';
import { OTLPLogExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-proto';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BatchLogRecordProcessor, LoggerProvider } from '@opentelemetry/sdk-logs';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { beforeAll, expect, it } from 'vitest';
import { scratch } from '../import/support.js';
import { useCollector } from '../support/collector.js';
import { agent, chat, T0 } from '../support/otlp.js';
import { clientEnv, PYTHON, run } from './python.js';

const collector = useCollector();
const at = (ms: number): HrTime => [T0 / 1000, ms * 1e6 + 123];

/** The twin of otel_sdk.py. */
async function sendFromJs() {
  const resource = resourceFromAttributes({ 'service.name': 'js' });
  const to = (signal: string) => ({ url: `${collector.url}/v1/${signal}` });
  const traces = new BasicTracerProvider({
    resource,
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(to('traces')))],
  });
  const logs = new LoggerProvider({
    resource,
    processors: [new BatchLogRecordProcessor({ exporter: new OTLPLogExporter(to('logs')) })],
  });
  const reader = new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter(to('metrics')) });
  const metrics = new MeterProvider({ resource, readers: [reader] });

  const tracer = traces.getTracer('interop', '1.0');
  const root = tracer.startSpan('invoke_agent scout', { startTime: at(0), attributes: agent('scout') });
  const context = trace.setSpan(ROOT_CONTEXT, root);
  const attributes = chat(120, 30, {
    'gen_ai.request.temperature': 0.25,
    'gen_ai.response.finish_reasons': ['stop'],
    cached: true,
    note: 'naïve ☂ 🚲',
  });
  const call = tracer.startSpan('chat', { kind: SpanKind.CLIENT, startTime: at(10), attributes }, context);
  call.addEvent('first token', { index: 0 }, at(20)).setStatus({ code: SpanStatusCode.ERROR, message: 'cut short' });
  call.end(at(260));
  logs
    .getLogger('interop')
    .emit({ timestamp: at(30), context, eventName: 'progress', severityNumber: SeverityNumber.INFO, body: 'halfway' });
  root.end(at(300));
  const meter = metrics.getMeter('interop');
  meter.createCounter('rides').add(3, { city: 'Bergen' });
  meter.createHistogram('distance').record(12.5, { city: 'Bergen' });
  await Promise.all([traces, logs, metrics].map((provider) => provider.shutdown()));
}

/** All but the ids, which are random, and the clock times of metrics. */
async function rowsOf(service: string) {
  await collector.flush();
  const select = (what: string) => collector.sql(`SELECT ${what} WHERE service = '${service}' ORDER BY name`);
  return {
    spans: await select("* EXCEPT '_id$|service|resource', parent_span_id = '' AS is_root FROM spans"),
    events: await select("* EXCEPT '_id$|service|resource' FROM events"),
    metrics: await select("* EXCEPT 'time|since|series|service|resource' FROM metrics"),
    runs: await select("* EXCEPT '_ids?$|service|analysed_at' FROM runs"),
  };
}

beforeAll(sendFromJs);

it.each(['http', 'grpc'])("stores the Python SDK's records over %s as it does the JS SDK's", async (transport) => {
  const endpoint = transport === 'grpc' ? collector.grpcUrl : collector.url;
  const script = join(import.meta.dirname, 'otel_sdk.py');
  await run(PYTHON, [script, transport, endpoint, transport, String(T0 / 1000)], { env: clientEnv(scratch(), {}) });
  const expected = await rowsOf('js');
  expect(Object.values(expected).map((rows) => rows.length)).toEqual([2, 2, 2, 1]);
  expect(await rowsOf(transport)).toEqual(expected);
});
