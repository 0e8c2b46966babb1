import { findAttribute } from '../../model/attributes.js';
import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { Source } from '../../model/bytes/source.js';
import type { Exemplar, MetricPoint } from '../../model/record.js';
import { compareText } from '../../model/step.js';
import { attributesJson, writeValue } from './attribute-values.js';
import { EMITTER_COLUMNS } from './emitter.js';
import { expiry, type Retention } from './expiry.js';

export const METRIC_COLUMNS = [
  'tenant',
  ...EMITTER_COLUMNS,
  ...['name', 'unit', 'type', 'cumulative', 'monotonic', 'attributes', 'series', 'description'],
  ...['start_time', 'time', 'start_unknown', 'value', 'count', 'min', 'max', 'bounds', 'bucket_counts', 'quantiles'],
  ...['exemplars', 'expires'],
];

export function writeMetricRow(
  out: ByteWriter,
  point: MetricPoint,
  timeMs: number,
  tenant: string,
  retention: Retention,
  emitter: Source,
): void {
  const { metric } = point;
  out.string(tenant);
  const seriesAt = out.length;
  out.append(emitter);
  out.string(metric.name);
  out.string(metric.unit);
  out.string(metric.type);
  out.uint8(Number(metric.cumulative));
  out.uint8(Number(metric.monotonic));
  out.varint(point.attributes.length);
  for (const attribute of point.attributes.sort((a, b) => compareText(a.key.name, b.key.name))) {
    out.string(attribute.key.name);
    writeValue(out, attribute);
  }
  for (const half of out.source.wideHash(seriesAt, out.length)) out.uint32(half);
  out.string(metric.description);

  out.bigUint64(point.startNs);
  out.bigUint64(point.timeNs);
  out.uint8(Number(hasUnknownStart(point)));
  if (writeKnown(out, point.value)) out.float64(point.value);
  if (writeKnown(out, point.count)) writeCount(out, point.count);
  if (writeKnown(out, point.min)) out.float64(point.min);
  if (writeKnown(out, point.max)) out.float64(point.max);
  out.varint(point.bounds.length);
  for (const bound of point.bounds) out.float64(bound);
  out.varint(point.bucketCounts.length);
  for (const count of point.bucketCounts) writeCount(out, count);
  out.varint(point.quantiles.length);
  for (const value of point.quantiles.flat()) out.float64(value);
  out.string(point.exemplars.length > 0 ? `[${point.exemplars.map(exemplarJson).join(',')}]` : '');
  out.uint32(expiry(timeMs, retention.days));
}

/**
 * A start equal to the time marks a total that began before the sender was watching, as with a scraped counter.
 * An SDK always counts from zero: there it only means that it exported within a tick of its clock.
 */
function hasUnknownStart({ startNs, timeNs, metric }: MetricPoint): boolean {
  return startNs === timeNs && !findAttribute(metric.emitter.resource, 'telemetry.sdk.language');
}

function exemplarJson({ attributes, ...exemplar }: Exemplar): string {
  return `${JSON.stringify(exemplar).slice(0, -1)},"attributes":${attributesJson(attributes)}}`;
}

/** Writes whether a number is NULL. One that is not finite is too, so that every sum stays finite. */
function writeKnown(out: ByteWriter, value: number | undefined): value is number {
  const known = Number.isFinite(value);
  out.uint8(known ? 0 : 1);
  return known;
}

function writeCount(out: ByteWriter, count: number): void {
  out.uint64(Math.min(count, Number.MAX_SAFE_INTEGER));
}
