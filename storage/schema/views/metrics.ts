import { PIPELINE_TENANT } from '../../../model/vocabulary.js';
import { unexpired } from '../../rows/expiry.js';
import { COMMON_COLUMNS, visibleTenant, type View } from '../view.js';

/** A delta, a gauge, the first point of a series and the first after a reset all count in full. */
function increase(current: string, difference: string, nothing: string): string {
  return `multiIf(
    NOT t.cumulative, ${current},
    t.position = 1 AND t.start_unknown, ${nothing},
    t.position = 1 OR t.was_reset, ${current},
    ${difference})`;
}

// An exponential histogram's buckets widen as it grows, so each takes the earlier counts that lie within it.
const BUCKET_DIFFERENCE = `if(t.bounds = t.previous_bounds,
      arrayMap((now, before) -> toUInt64(greatest(now, before) - before),
        t.bucket_counts, arrayResize(t.previous_buckets, length(t.bucket_counts))),
      arrayMap((now, lower, upper) -> toUInt64(greatest(0, now - arraySum(
          (before, bound) -> if(bound > lower AND bound <= upper, before, 0),
          t.previous_buckets, arrayResize(t.previous_bounds, length(t.previous_buckets), inf)))),
        t.bucket_counts,
        arrayResize(arrayPushFront(t.bounds, -inf), length(t.bucket_counts)),
        arrayResize(t.bounds, length(t.bucket_counts), inf)))`;

const VALUE = increase('t.value', 't.value - ifNull(t.previous_value, 0)', '0');

export const METRICS_VIEW: View = {
  name: 'metrics',
  comment: 'One row per point. Counters and histograms show their increase, so they are safe to sum. Filter by `name`.',
  columns: [
    ...COMMON_COLUMNS,
    ['name', 'String', "The metric's name"],
    ['type', 'String', 'gauge, sum, histogram, exponential_histogram or summary'],
    ['unit', 'String', "The metric's unit"],
    ['description', 'String', "The metric's description"],
    ['time', "DateTime64(9, 'UTC')", "The point's time"],
    ['start_time', "DateTime64(9, 'UTC')", 'When its series or its interval began; 1970 if unknown'],
    [
      'since',
      "DateTime64(9, 'UTC')",
      "When the increase began: the previous point's time, else `start_time`",
      'if(t.cumulative AND t.position > 1, t.previous_time, t.start_time)',
    ],
    ['attributes', 'Map(String, String)', "The point's attributes"],
    [
      'value',
      'Nullable(Float64)',
      "A gauge's reading, a sum's increase, or the increase in a distribution's sum",
      VALUE,
    ],
    ['reported', 'Nullable(Float64)', 'The value as sent, such as the level of an up-down counter', 't.value'],
    [
      'count',
      'Nullable(UInt64)',
      'New observations in a distribution',
      `toUInt64(${increase('toInt64(t.count)', 'toInt64(t.count) - toInt64(t.previous_count)', '0')})`,
    ],
    ['sum', 'Nullable(Float64)', 'The sum of those observations', `if(t.count IS NULL, NULL, ${VALUE})`],
    ['min', 'Nullable(Float64)', 'As sent: for a cumulative point, since `start_time`'],
    ['max', 'Nullable(Float64)', 'As sent: for a cumulative point, since `start_time`'],
    ['bounds', 'Array(Float64)', 'Upper bounds of the buckets, exponential ones included'],
    [
      'bucket_counts',
      'Array(UInt64)',
      'New observations in each bucket; the last has no upper bound',
      increase('t.bucket_counts', BUCKET_DIFFERENCE, 'arrayMap(now -> toUInt64(0), t.bucket_counts)'),
    ],
    ['quantiles', 'Array(Tuple(quantile Float64, value Float64))', "A summary's quantiles, as sent"],
    ['exemplars', 'String', 'A JSON array, or empty'],
    [
      'resource',
      'Map(String, String)',
      "The resource's attributes",
      "JSONExtract(toString(t.emitter), 'resource', 'Map(String, String)')",
    ],
  ],
  // Expired points are left out last: the newest of them is what the first live point's increase is measured from.
  from: `(
  SELECT *,
    row_number() OVER stream AS position,
    lagInFrame(time) OVER stream AS previous_time,
    lagInFrame(value) OVER stream AS previous_value,
    lagInFrame(count) OVER stream AS previous_count,
    lagInFrame(bounds) OVER stream AS previous_bounds,
    lagInFrame(bucket_counts) OVER stream AS previous_buckets,
    monotonic AND coalesce(count < previous_count, value < previous_value, false) AS was_reset
  FROM metric_points FINAL
  WHERE ${visibleTenant()} AND tenant != '${PIPELINE_TENANT}'
  WINDOW stream AS (
    PARTITION BY tenant, service, environment, name, series, start_time
    ORDER BY time ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)
) AS t
WHERE ${unexpired('t.')}`,
};
