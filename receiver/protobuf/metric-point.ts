import { LAST_TIME_NS } from '../../model/limits.js';
import type { Exemplar, Metric, MetricPoint, MetricType } from '../../model/record.js';
import { readAttribute } from './attributes.js';
import { flattenExponential, type Buckets, type Exponential } from './exponential-buckets.js';
import { BYTES, FIXED64, REJECTION_TAG, VARINT, type Wire } from './wire.js';

const NO_RECORDED_VALUE = 1;

interface Draft extends MetricPoint, Exponential {
  flags: number;
}
type FieldReader = (wire: Wire, end: number, point: Draft) => unknown;

const attribute: FieldReader = (wire, end, point) => readAttribute(wire, end, point.attributes);
const exemplar: FieldReader = (wire, end, point) => point.exemplars.push(readExemplar(wire, wire.enter(end)));
const flags: FieldReader = (wire, _, point) => (point.flags = wire.uint32());
const double =
  (field: 'value' | 'min' | 'max' | 'zeroThreshold'): FieldReader =>
  (wire, _, point) =>
    (point[field] = wire.double());
const bucketCount: FieldReader = (wire, _, point) => point.bucketCounts.push(Number(wire.unsigned64()));
const bound: FieldReader = (wire, _, point) => point.bounds.push(wire.double());
const packed =
  (readOne: FieldReader): FieldReader =>
  (wire, end, point) => {
    for (const listEnd = wire.enter(end); wire.pos < listEnd; wire.countItem()) readOne(wire, listEnd, point);
  };

const TIMES: Record<number, FieldReader> = {
  [(2 << 3) | FIXED64]: (wire, _, point) => (point.startNs = wire.unsigned64()),
  [(3 << 3) | FIXED64]: (wire, _, point) => (point.timeNs = wire.unsigned64()),
};
const NUMBER: Record<number, FieldReader> = {
  ...TIMES,
  [(4 << 3) | FIXED64]: double('value'),
  [(5 << 3) | BYTES]: exemplar,
  [(6 << 3) | FIXED64]: (wire, _, point) => (point.value = signed64(wire)),
  [(7 << 3) | BYTES]: attribute,
  [(8 << 3) | VARINT]: flags,
};
const DISTRIBUTION: Record<number, FieldReader> = {
  ...TIMES,
  [(4 << 3) | FIXED64]: (wire, _, point) => (point.count = Number(wire.unsigned64())),
  [(5 << 3) | FIXED64]: double('value'),
};

const FIELDS: Record<MetricType, Record<number, FieldReader | undefined>> = {
  gauge: NUMBER,
  sum: NUMBER,
  histogram: {
    ...DISTRIBUTION,
    [(6 << 3) | BYTES]: packed(bucketCount),
    [(6 << 3) | FIXED64]: bucketCount,
    [(7 << 3) | BYTES]: packed(bound),
    [(7 << 3) | FIXED64]: bound,
    [(8 << 3) | BYTES]: exemplar,
    [(9 << 3) | BYTES]: attribute,
    [(10 << 3) | VARINT]: flags,
    [(11 << 3) | FIXED64]: double('min'),
    [(12 << 3) | FIXED64]: double('max'),
  },
  exponential_histogram: {
    ...DISTRIBUTION,
    [(1 << 3) | BYTES]: attribute,
    [(6 << 3) | VARINT]: (wire, _, point) => (point.scale = wire.sint32()),
    [(7 << 3) | FIXED64]: (wire, _, point) => (point.zeroCount = Number(wire.unsigned64())),
    [(8 << 3) | BYTES]: (wire, end, point) => (point.positive = readBuckets(wire, wire.enter(end))),
    [(9 << 3) | BYTES]: (wire, end, point) => (point.negative = readBuckets(wire, wire.enter(end))),
    [(10 << 3) | VARINT]: flags,
    [(11 << 3) | BYTES]: exemplar,
    [(12 << 3) | FIXED64]: double('min'),
    [(13 << 3) | FIXED64]: double('max'),
    [(14 << 3) | FIXED64]: double('zeroThreshold'),
  },
  summary: {
    ...DISTRIBUTION,
    [(6 << 3) | BYTES]: (wire, end, point) => point.quantiles.push(readQuantile(wire, wire.enter(end))),
    [(7 << 3) | BYTES]: attribute,
    [(8 << 3) | VARINT]: flags,
  },
};

/** Returns the point, the reason why it is rejected, or nothing for a marker that a series has ended. */
export function readPoint(wire: Wire, end: number, metric: Metric): MetricPoint | string | undefined {
  const point: Draft = {
    metric,
    attributes: [],
    startNs: 0n,
    timeNs: 0n,
    bounds: [],
    bucketCounts: [],
    quantiles: [],
    exemplars: [],
    flags: 0,
  };
  const fields = FIELDS[metric.type];
  for (let tag; (tag = wire.next(end));) {
    if (tag === REJECTION_TAG) return wire.text(end);
    const read = fields[tag];
    if (read) read(wire, end, point);
    else wire.pass(tag);
  }

  if (point.timeNs === 0n) return 'it has no time';
  if (point.timeNs > LAST_TIME_NS) return 'its time is after the year 2105';
  if (point.flags & NO_RECORDED_VALUE) return undefined;
  if (metric.type === 'gauge' || point.startNs > LAST_TIME_NS) point.startNs = 0n;
  if (fields === NUMBER) return Number.isFinite(point.value) ? point : 'it has no value, or one that is not finite';

  point.count ??= 0;
  // A summary's sum is not optional, so protobuf leaves out a 0.
  if (metric.type === 'summary') point.value ??= 0;
  if (metric.type === 'exponential_histogram') return Object.assign(point, flattenExponential(point));
  const { bounds, bucketCounts } = point;
  if (bounds.length + bucketCounts.length > 0 && bucketCounts.length !== bounds.length + 1) {
    return 'it does not have one more bucket count than bounds';
  }
  return bounds.every((upper, index) => index === 0 || upper > bounds[index - 1])
    ? point
    : 'its bounds do not increase';
}

function signed64(wire: Wire): number {
  return Number(BigInt.asIntN(64, wire.unsigned64()));
}

function readBuckets(wire: Wire, end: number): Buckets {
  const buckets: Buckets = { offset: 0, counts: [] };
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((1 << 3) | VARINT)) buckets.offset = wire.sint32();
    else if (tag >>> 3 === 2) {
      const listEnd = (tag & 7) === BYTES ? wire.enter(end) : wire.pos + 1;
      for (; wire.pos < listEnd; wire.countItem()) buckets.counts.push(Math.max(0, Number(wire.integer())));
    } else wire.pass(tag);
  }
  return buckets;
}

function readQuantile(wire: Wire, end: number): [number, number] {
  wire.countItem();
  const pair: [number, number] = [0, 0];
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((1 << 3) | FIXED64)) pair[0] = wire.double();
    else if (tag === ((2 << 3) | FIXED64)) pair[1] = wire.double();
    else wire.pass(tag);
  }
  return pair;
}

function readExemplar(wire: Wire, end: number): Exemplar {
  wire.countItem();
  const sample: Exemplar = { timeNs: '0', value: 0, traceId: '', spanId: '', attributes: [] };
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((2 << 3) | FIXED64)) sample.timeNs = String(wire.unsigned64());
    else if (tag === ((3 << 3) | FIXED64)) sample.value = wire.double();
    else if (tag === ((4 << 3) | BYTES)) sample.spanId = wire.id(end, 8);
    else if (tag === ((5 << 3) | BYTES)) sample.traceId = wire.id(end, 16);
    else if (tag === ((6 << 3) | FIXED64)) sample.value = signed64(wire);
    else if (tag === ((7 << 3) | BYTES)) readAttribute(wire, end, sample.attributes);
    else wire.pass(tag);
  }
  return sample;
}
