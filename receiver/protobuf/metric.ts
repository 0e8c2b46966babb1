import type { Emitter, Metric, MetricType } from '../../model/record.js';
import { BYTES, REJECTION_TAG, VARINT, type Wire } from './wire.js';

const TYPE_BY_FIELD: Record<number, MetricType | undefined> = {
  5: 'gauge',
  7: 'sum',
  9: 'histogram',
  10: 'exponential_histogram',
  11: 'summary',
};
const DELTA = 1;
const CUMULATIVE = 2;

export interface MetricHeader {
  metric: Metric;
  /** The message that holds its data points. */
  dataStart: number;
  dataEnd: number;
  /** Why all of its points are rejected, if they are. */
  fault?: string;
}

/** Reads all of a Metric but its points. */
export function readMetricHeader(wire: Wire, end: number, emitter: Emitter): MetricHeader {
  const metric: Metric = {
    emitter,
    name: '',
    description: '',
    unit: '',
    type: 'gauge',
    cumulative: false,
    monotonic: false,
  };
  const header: MetricHeader = { metric, dataStart: end, dataEnd: end };
  for (let tag; (tag = wire.next(end));) {
    const type = (tag & 7) === BYTES ? TYPE_BY_FIELD[tag >>> 3] : undefined;
    if (type) {
      metric.type = type;
      header.dataStart = wire.take(end);
      header.dataEnd = wire.pos;
    } else if (tag === ((1 << 3) | BYTES)) metric.name = wire.text(end);
    else if (tag === ((2 << 3) | BYTES)) metric.description = wire.text(end);
    else if (tag === ((3 << 3) | BYTES)) metric.unit = wire.text(end);
    else if (tag === REJECTION_TAG) header.fault = wire.text(end);
    else wire.pass(tag);
  }

  let temporality = metric.type === 'summary' ? CUMULATIVE : 0;
  // A distribution's count only ever grows.
  metric.monotonic = metric.type !== 'gauge' && metric.type !== 'sum';
  wire.pos = header.dataStart;
  for (let tag; (tag = wire.next(header.dataEnd));) {
    if (tag === ((2 << 3) | VARINT)) temporality = wire.uint32();
    else if (tag === ((3 << 3) | VARINT) && metric.type === 'sum') metric.monotonic = wire.bool();
    else wire.pass(tag);
  }
  metric.cumulative = metric.type !== 'gauge' && temporality === CUMULATIVE;

  if (!metric.name) header.fault ??= 'its metric has no name';
  if (metric.type !== 'gauge' && temporality !== DELTA && temporality !== CUMULATIVE) {
    header.fault ??= 'its aggregation temporality is neither delta (1) nor cumulative (2)';
  }
  return header;
}
