import { createHash } from 'node:crypto';
import { environmentOf, serviceOf, toMs, type TraceRecord } from '../../model/record.js';
import { Step } from '../../model/step.js';
import type { ProcessorOptions } from '../../processors/options.js';
import { RecordProcessor } from '../../processors/record-processor.js';
import { RunAnalyser } from '../../processors/run-analyser.js';
import { decode } from '../../receiver/decode.js';

type Request = object | string | Uint8Array;

/** Decodes requests (bytes as protobuf, anything else as JSON) and puts them through the record processors. */
export function processRecords(requests: Request[], options: ProcessorOptions = {}) {
  const processor = new RecordProcessor(options);
  const records: TraceRecord[] = [];
  for (const request of requests) {
    const binary = request instanceof Uint8Array;
    const body = binary
      ? Buffer.from(request)
      : Buffer.from(typeof request === 'string' ? request : JSON.stringify(request));
    decode(
      { body, encoding: binary ? 'protobuf' : 'json' },
      {
        emitter: (emitter) => processor.emitter(emitter),
        record: (record) => processor.record(records[records.push(record) - 1]),
        point: () => {},
      },
    );
  }
  return records;
}

/** The processors alone, as the pure functions that they are. What storage adds is tested on a real collector. */
export function analyse(requests: Request[], options: ProcessorOptions = {}) {
  const analyser = new RunAnalyser(options);
  const traces = new Map<string, Step[]>();
  const recordOf = new Map<Step, TraceRecord>();
  for (const record of processRecords(requests, options).filter(({ traceId }) => traceId)) {
    const { signal, traceId, parentSpanId, name, status, statusMessage, emitter } = record;
    const content = [
      record.startNs,
      parentSpanId,
      name,
      record.body?.text(),
      ...record.attributes.map((each) => each.text()),
    ];
    const step = Object.assign(new Step(), record.facts, {
      ...{ signal, traceId, parentSpanId, name, status, statusMessage },
      spanId: record.spanId || createHash('sha256').update(content.join()).digest('hex').slice(0, 16),
      service: serviceOf(emitter),
      environment: environmentOf(emitter),
      startMs: toMs(record.startNs),
      durationMs: Number(record.durationNs) / 1e6,
      revision: (record.facts.imported ? 2 ** 52 : 0) + Number(record.durationNs / 1_000_000n),
    });
    recordOf.set(step, record);
    if (!traces.get(traceId)?.push(step)) traces.set(traceId, [step]);
  }

  const recordsOf = (step: Step) => [step, ...(step.merged ?? [])].flatMap((each) => recordOf.get(each) ?? []);
  const runs = analyser.assemble([...traces.values()]).runs.map((tree) => {
    // The analysis gets only the text that it asked for, as it does in the collector.
    const wanted = new Set(analyser.wantedText(tree));
    return analyser.analyse(tree, (step) => (wanted.has(step) ? recordsOf(step) : []));
  });
  return {
    runs: runs.sort((a, b) => a.startMs - b.startMs),
    contentOf: (step: Step) => analyser.content(step, recordsOf),
  };
}
