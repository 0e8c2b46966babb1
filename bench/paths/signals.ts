// Requests that are not large batches of spans.
import type { Request } from '../corpora/corpus.js';
import { keyValues, toProtobuf, traceRequest, type Json } from '../corpora/otlp.js';
import { prose } from '../corpora/prose.js';
import type { Random } from '../corpora/random.js';
import { runBatches } from '../corpora/runs.js';

const IN_REQUEST = 500;
const SERIES = 2000;
const resource = { attributes: keyValues({ 'service.name': 'worker' }) };
const nanoseconds = (ms: number): string => `${ms}000000`;

function inRequests(count: number, item: (index: number) => Json, wrap: (items: Json[]) => Json): Request[] {
  return Array.from({ length: Math.ceil(count / IN_REQUEST) }, (_, request) => {
    const items = Array.from({ length: IN_REQUEST }, (_, index) => item(request * IN_REQUEST + index));
    return { body: toProtobuf(wrap(items)), spans: IN_REQUEST };
  });
}

/** Cumulative counters, each reported every ten seconds. */
export function metricRequests(random: Random, count: number, startMs: number): Request[] {
  const point = (index: number): Json => ({
    attributes: keyValues({ agent_id: `agent-${index % 40}`, tool_name: `tool-${Math.floor((index % SERIES) / 40)}` }),
    startTimeUnixNano: nanoseconds(startMs),
    timeUnixNano: nanoseconds(startMs + 10_000 * Math.ceil((index + 1) / SERIES)),
    asInt: String(index + random.between(0, 100)),
  });
  return inRequests(count, point, (dataPoints) => {
    const metric = { name: 'tool.calls', sum: { aggregationTemporality: 2, isMonotonic: true, dataPoints } };
    return { resourceMetrics: [{ resource, scopeMetrics: [{ metrics: [metric] }] }] };
  });
}

export function logRequests(random: Random, count: number, startMs: number): Request[] {
  let traceId = '';
  const record = (index: number): Json => ({
    traceId: (traceId = index % 10 === 0 ? random.hex(32) : traceId),
    timeUnixNano: nanoseconds(startMs + index),
    severityNumber: 9,
    body: { stringValue: prose(random, random.between(40, 200)) },
    attributes: keyValues({
      'code.function.name': `handler_${index % 30}`,
      'code.line.number': random.between(1, 900),
    }),
  });
  return inRequests(count, record, (logRecords) => ({ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] }));
}

/** As a simple span processor sends them. */
export function oneSpanRequests(random: Random, count: number, startMs: number): Request[] {
  const requests: Request[] = [];
  for (const [part] of runBatches(random, { withText: false, startMs, gapMs: 20 })) {
    for (const span of part.spans) {
      if (requests.push({ body: toProtobuf(traceRequest([{ ...part, spans: [span] }])), spans: 1 }) === count)
        return requests;
    }
  }
  return requests;
}

/** One run of about this many spans. */
export function oneRun(random: Random, spans: number, startMs: number): { traceId: string; requests: Request[] } {
  const parts = [];
  // Requests are whole batches, so the run is a multiple of one.
  const turns = Math.ceil(spans / 512) * 256;
  for (const [part] of runBatches(random, { withText: false, startMs, gapMs: 20, turns })) {
    if (parts.push(part) === turns / 256) break;
  }
  const requests = parts.map((part) => ({ body: toProtobuf(traceRequest([part])), spans: part.spans.length }));
  return { traceId: parts[0].spans[0].traceId, requests };
}
