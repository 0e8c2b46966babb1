import { hasUsage } from '../model/facts.js';
import {
  toMs,
  traceIdOfRun,
  type Emitter,
  type MetricPoint,
  type RecordSink,
  type TraceRecord,
} from '../model/record.js';
import { Describer } from './describe/describer.js';
import { keyRulesFor, keysFor, pricesFor, type ProcessorOptions } from './options.js';
import type { Prices } from './price/prices.js';
import { Redactor } from './redaction/redactor.js';
import { ContentTrimmer } from './redaction/trim-content.js';
import { normaliseUsage } from './usage.js';

/** The processors on the ingest path: whatever one record says by itself. It changes what it is given. */
export class RecordProcessor implements RecordSink {
  private readonly redactor: Redactor;
  private readonly trimmer?: ContentTrimmer;
  private readonly describer: Describer;
  private readonly prices: Prices;
  private lastRun = { runId: '', traceId: '' };

  constructor(options: ProcessorOptions = {}) {
    const rules = keyRulesFor(options);
    this.redactor = new Redactor(options, keysFor(options, 'runId', 'sessionId', 'userId'));
    this.trimmer = ContentTrimmer.for(options, rules);
    this.describer = new Describer(rules);
    this.prices = pricesFor(options);
  }

  emitter(emitter: Emitter): void {
    this.redactor.emitter(emitter);
    this.describer.emitter(emitter);
  }

  record(record: TraceRecord): void {
    this.redactor.record(record);
    this.describer.record(record);
    this.trimmer?.record(record);
    const { facts } = record;
    normaliseUsage(facts);
    if (hasUsage(facts)) this.prices.apply(facts, () => toMs(record.startNs));
    if (!record.traceId && facts.runId !== undefined) {
      if (this.lastRun.runId !== facts.runId) this.lastRun = { runId: facts.runId, traceId: traceIdOfRun(facts.runId) };
      record.traceId = this.lastRun.traceId;
    }
  }

  point(point: MetricPoint): void {
    this.redactor.point(point);
  }
}
