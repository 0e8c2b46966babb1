import { createHash } from 'node:crypto';
import { textAttribute, type Attribute } from './attributes.js';
import { Facts } from './facts.js';
import type { Status } from './vocabulary.js';

/** Who sent a group of records: OTLP's resource and instrumentation scope. */
export interface Emitter {
  resource: Attribute[];
  resourceSchemaUrl: string;
  scopeName: string;
  scopeVersion: string;
  scopeAttributes: Attribute[];
  scopeSchemaUrl: string;
}

export interface SpanEvent {
  name: string;
  timeNs: bigint;
  attributes: Attribute[];
}

export interface SpanLink {
  traceId: string;
  spanId: string;
  traceState: string;
  flags: number;
  attributes: Attribute[];
}

/** Fields that most records leave empty. */
export interface RareFields {
  traceState?: string;
  droppedAttributes?: number;
  droppedEvents?: number;
  droppedLinks?: number;
  severityText?: string;
  /** Decimal digits. */
  observedTimeNs?: string;
}

/**
 * A span or a log record, as decoded and as read back from storage. Ids are lower-case hex, or empty.
 * A log record is a child of the span that it names, and storage gives it a `spanId` hashed from its content.
 */
export class TraceRecord {
  readonly signal: 'span' | 'log';
  emitter: Emitter;
  traceId = '';
  spanId = '';
  parentSpanId = '';
  /** For a log record, its event name. */
  name = '';
  startNs = 0n;
  durationNs = 0n;
  /** OTLP's span kind, or a log record's severity number. */
  level = 0;
  flags = 0;
  status: Status = 'unset';
  statusMessage = '';
  attributes: Attribute[] = [];
  events: SpanEvent[] = [];
  links?: SpanLink[] = undefined;
  body?: Attribute = undefined;
  rare?: RareFields = undefined;
  facts: Facts = new Facts();

  constructor(signal: 'span' | 'log', emitter: Emitter) {
    this.signal = signal;
    this.emitter = emitter;
  }
}

export type MetricType = 'gauge' | 'sum' | 'histogram' | 'exponential_histogram' | 'summary';

export interface Metric {
  emitter: Emitter;
  name: string;
  description: string;
  unit: string;
  type: MetricType;
  cumulative: boolean;
  monotonic: boolean;
}

export interface Exemplar {
  timeNs: string;
  value: number;
  traceId: string;
  spanId: string;
  attributes: Attribute[];
}

export interface MetricPoint {
  metric: Metric;
  attributes: Attribute[];
  startNs: bigint;
  timeNs: bigint;
  /** A number point's value, or a distribution's sum. */
  value?: number;
  count?: number;
  min?: number;
  max?: number;
  /** Upper bounds, for exponential buckets too. There is one more count than bounds. */
  bounds: number[];
  bucketCounts: number[];
  quantiles: [quantile: number, value: number][];
  exemplars: Exemplar[];
}

/** Takes each valid item of a request as it is decoded. */
export interface RecordSink {
  /** Called before the emitter's first item. */
  emitter(emitter: Emitter): void;
  record(record: TraceRecord): void;
  point(point: MetricPoint): void;
}

export function serviceOf({ resource }: Emitter): string {
  return textAttribute(resource, 'service.name') ?? 'unknown_service';
}

export function environmentOf({ resource }: Emitter): string {
  return (
    textAttribute(resource, 'deployment.environment.name') ?? textAttribute(resource, 'deployment.environment') ?? ''
  );
}

export function toMs(nanoseconds: bigint): number {
  return Number(nanoseconds / 1000n) / 1000;
}

/** The trace that holds records which name a run but no trace. */
export function traceIdOfRun(runId: string): string {
  return createHash('sha256').update(runId).digest('hex').slice(0, 32);
}
