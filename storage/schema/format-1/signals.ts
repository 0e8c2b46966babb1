// What was sent.
import type { Table } from '../table.js';
import { mergeBase } from './merging.js';

export const records: Table = {
  name: 'records',
  shardBy: 'if(empty(trace_id), cityHash64(span_id), cityHash64(trace_id))',
  columns: `
  tenant LowCardinality(String),
  trace_id FixedString(32),
  span_id FixedString(16),
  parent_span_id FixedString(16),
  is_log Bool,
  start_time DateTime64(9, 'UTC'),
  duration_ns UInt64,
  name LowCardinality(String),
  level UInt8,
  flags UInt32,
  status Enum8('unset' = 0, 'ok' = 1, 'error' = 2),
  service LowCardinality(String),
  environment LowCardinality(String),
  emitter LowCardinality(String),
  kind Enum8('other' = 0, 'run' = 1, 'agent' = 2, 'model' = 3, 'embedding' = 4, 'tool' = 5, 'retrieval' = 6,
    'guardrail' = 7, 'approval' = 8, 'memory' = 9, 'evaluation' = 10),
  agent LowCardinality(String),
  model LowCardinality(String),
  tool LowCardinality(String),
  facts String,
  shape LowCardinality(String),
  plain String,
  extra String,
  event_shapes Array(String),
  event_names Array(String),
  event_times Array(DateTime64(9, 'UTC')),
  event_plain Array(String),
  revision UInt64,
  collector UInt32,
  arrival UInt64,
  ordinal UInt32,
  expires DateTime('UTC'),
  text_expires DateTime('UTC'),
  text Array(String) TTL text_expires SETTINGS (max_compress_block_size = 8388608),
  common_text Array(LowCardinality(String)) TTL text_expires,
  event_text Array(Array(String)) TTL text_expires,
  event_common_text Array(Array(LowCardinality(String))) TTL text_expires,
  body String TTL text_expires,
  status_message String TTL text_expires,
  reasons String TTL text_expires,
  link_attributes Array(String) TTL text_expires,
  INDEX by_arrival arrival TYPE minmax GRANULARITY 1`,
  engine: 'ReplacingMergeTree(revision)',
  keys: `
PARTITION BY toYYYYMM(start_time)
ORDER BY (tenant, toStartOfHour(start_time), trace_id, span_id)
TTL expires, toDateTime(start_time) RECOMPRESS CODEC(ZSTD(6))`,
  // A trace's records lie together, so the history that each model call resends compresses to almost nothing.
  // An insert takes the quick codec, and a merge the tighter one.
  settings: [
    "default_compression_codec = 'ZSTD(1)'",
    'index_granularity_bytes = 8388608',
    // An insert then makes one file, and not a hundred that each need a sync.
    'min_bytes_for_wide_part = 134217728',
    mergeBase(100),
  ],
};

export const links: Table = {
  name: 'links',
  shardBy: 'cityHash64(id)',
  columns: `
  tenant String,
  is_run Bool,
  id String,
  linked String,
  hour DateTime('UTC'),
  first_arrival UInt64,
  collector UInt32,
  records UInt64,
  active UInt8,
  expires DateTime('UTC')`,
  engine: 'ReplacingMergeTree',
  // The key ends with the request, so an insert that is repeated counts nothing twice.
  keys: `
PRIMARY KEY (tenant, is_run, id)
ORDER BY (tenant, is_run, id, linked, hour, first_arrival, collector)
TTL toDateTime(least(toUInt64(expires) + 7 * 86400, 4294967295), 'UTC')`,
  // They outlive their records by a week, to show that what is left of a run is not all of it.
  // Every read is a set of point look-ups.
  settings: ['index_granularity = 512', 'min_compress_block_size = 16384'],
};

export const metricPoints: Table = {
  name: 'metric_points',
  shardBy: 'cityHash64(series)',
  columns: `
  tenant String,
  service String,
  environment String,
  emitter LowCardinality(String) TTL expires,
  name String,
  unit String,
  description String,
  type String,
  cumulative Bool,
  monotonic Bool,
  attributes Map(String, String) TTL expires,
  series UInt64,
  start_time DateTime64(9, 'UTC'),
  time DateTime64(9, 'UTC'),
  start_unknown Bool,
  value Nullable(Float64),
  count Nullable(UInt64),
  min Nullable(Float64),
  max Nullable(Float64),
  bounds Array(Float64),
  bucket_counts Array(UInt64),
  quantiles Array(Tuple(quantile Float64, value Float64)),
  exemplars String TTL expires,
  expires DateTime('UTC')`,
  engine: 'ReplacingMergeTree',
  keys: `
PARTITION BY toYYYYMM(time)
ORDER BY (tenant, toStartOfHour(time), name, series, start_time, time)
TTL expires DELETE WHERE NOT cumulative`,
  // A counter's expired points are deleted by storage/retention.ts, which keeps the last as a baseline.
  settings: ["default_compression_codec = 'ZSTD(1)'"],
};
