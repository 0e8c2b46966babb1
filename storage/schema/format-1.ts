// The tables of format 1. Once released, this file never changes: a later format is a new migration.
import type { Table } from './table.js';

/**
 * Merging a row costs as much as inserting it, so each merge takes many parts. ClickHouse lowers this as parts age, and
 * as a partition nears 50 of them.
 */
const mergeBase = (parts: number): string => `merge_selector_base = ${parts}`;

const records: Table = {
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
  plain Array(String),
  extra String,
  event_shapes Array(String),
  event_names Array(String),
  event_times Array(DateTime64(9, 'UTC')),
  event_plain Array(Array(String)),
  revision UInt64,
  collector UInt32,
  arrival UInt64,
  ordinal UInt32,
  expires DateTime('UTC'),
  text_expires DateTime('UTC'),
  text Array(String) TTL text_expires,
  event_text Array(Array(String)) TTL text_expires,
  body String TTL text_expires,
  status_message String TTL text_expires,
  reasons String TTL text_expires,
  link_attributes Array(String) TTL text_expires,
  INDEX by_arrival arrival TYPE minmax GRANULARITY 1`,
  engine: 'ReplacingMergeTree(revision)',
  keys: `
PARTITION BY toYYYYMM(start_time)
ORDER BY (tenant, toStartOfHour(start_time), trace_id, span_id)
TTL expires`,
  // A trace's records lie together, so the history that each model call resends compresses to almost nothing.
  settings: [
    "default_compression_codec = 'ZSTD(1)'",
    'index_granularity = 2048',
    'index_granularity_bytes = 2097152',
    mergeBase(100),
  ],
};

const links: Table = {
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

const metricPoints: Table = {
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

const AT = `span_id String, time DateTime64(6, 'UTC'), agent String`;
// A view that unfolds an array reads all of its fields, so those of the long arrays are kept small.
const LABEL = 'LowCardinality(String)';
const OFTEN_AT = `span_id FixedString(16), time DateTime64(6, 'UTC'), agent ${LABEL}`;
const USAGE = `input_tokens Nullable(UInt64), output_tokens Nullable(UInt64), cache_read_tokens Nullable(UInt64),
    cache_write_tokens Nullable(UInt64), reasoning_tokens Nullable(UInt64), cost_usd Nullable(Float64)`;

const runRows: Table = {
  name: 'run_rows',
  shardBy: 'cityHash64(run_id)',
  columns: `
  tenant ${LABEL},
  start_time DateTime64(6, 'UTC'),
  run_id String,
  analysis UInt64,
  superseded Bool,
  analysed_at DateTime64(3, 'UTC') DEFAULT now64(3),
  collector UInt32,
  expires DateTime('UTC'),
  text_expires DateTime('UTC'),
  trace_id String,
  trace_ids Array(String),
  name ${LABEL},
  service ${LABEL},
  environment ${LABEL},
  version ${LABEL},
  source ${LABEL},
  origin ${LABEL},
  session_id String,
  user_id String,
  ids Map(String, String),
  imported Bool,
  outcome ${LABEL},
  outcome_reason String TTL text_expires,
  duration_ms Float64,
  span_count UInt32,
  model_call_count UInt32,
  unpriced_calls UInt32,
  tool_call_count UInt32,
  issues UInt32,
  ${USAGE},
  goal String TTL text_expires,
  answer String TTL text_expires,
  decision_reasons Array(String) TTL text_expires,
  scorable Bool,
  agents Array(String),
  offered_tools Array(String),
  spend Nested(agent ${LABEL}, model ${LABEL}, provider ${LABEL}, unpriced_calls UInt32,
    ${USAGE}),
  call Nested(${OFTEN_AT}, duration_ms Float64, failed Bool, embedding Bool,
    calls UInt32, model ${LABEL}, provider ${LABEL}, cost_source ${LABEL}, finish_reason ${LABEL},
    ${USAGE}),
  tool Nested(${OFTEN_AT}, duration_ms Float64, failed Bool, name ${LABEL}),
  turn Nested(${AT}, duration_ms Float64, failed Bool, parent_agent String),
  decision Nested(${AT}, kind String, policy String, scope String, tool String,
    verdict String, decided_by String, wait_ms Nullable(Float64)),
  finding Nested(${AT}, type String, message String),
  incident Nested(${AT}, type String, rule String, target String),
  evaluation Nested(${AT}, name String, score Nullable(Float64), label String),
  reported Nested(${AT}, source String, distance Float64,
    threshold Nullable(Float64), drifted Bool),
  INDEX by_analysed_at analysed_at TYPE minmax GRANULARITY 1`,
  engine: 'ReplacingMergeTree(analysis)',
  keys: `
PARTITION BY toYYYYMM(start_time)
ORDER BY (tenant, toStartOfHour(start_time), run_id)
TTL expires`,
  // With so many columns, a file for each would make the fsyncs of a small part cost more than its rows.
  settings: [
    "default_compression_codec = 'ZSTD(1)'",
    'min_bytes_for_wide_part = 67108864',
    'index_granularity = 4096',
    mergeBase(30),
  ],
};

const runDrift: Table = {
  name: 'run_drift',
  shardBy: 'cityHash64(run_id)',
  columns: `
  tenant String,
  start_time DateTime64(6, 'UTC'),
  run_id String,
  analysis UInt64,
  expires DateTime('UTC'),
  text_expires DateTime('UTC'),
  embedding_model String,
  scorer_version UInt32,
  distance Nullable(Float64),
  score Nullable(Float64),
  drifted Bool,
  scored Nested(${AT}, level String, distance Nullable(Float64), score Float64, threshold Float64, drifted Bool,
    acted Bool, evidence_span_id String),
  evidence Array(String) TTL text_expires`,
  engine: 'ReplacingMergeTree(analysis)',
  keys: `
PARTITION BY toYYYYMM(start_time)
ORDER BY (tenant, toStartOfHour(start_time), run_id)
TTL expires`,
};

const logins: Table = {
  name: 'logins',
  shardBy: 'cityHash64(login)',
  columns: `
  login String,
  tenant String,
  granted Bool DEFAULT true,
  changed_at DateTime64(6, 'UTC') DEFAULT now64(6)`,
  engine: 'ReplacingMergeTree(changed_at)',
  keys: `
ORDER BY (login, tenant)`,
};

const accessKeys: Table = {
  name: 'access_keys',
  shardBy: 'cityHash64(hash)',
  columns: `
  hash String,
  id String,
  name String,
  tenant String,
  rights Array(String),
  created_at String,
  revoked UInt8`,
  engine: 'ReplacingMergeTree(revoked)',
  keys: `
ORDER BY hash`,
};

const adminLog: Table = {
  name: 'admin_log',
  shardBy: 'cityHash64(action)',
  columns: `
  time DateTime64(6, 'UTC') DEFAULT now64(6),
  action String,
  detail String`,
  engine: 'ReplacingMergeTree',
  keys: `
ORDER BY (action, time)`,
};

export const FORMAT_1_TABLES = [records, links, metricPoints, runRows, runDrift, logins, accessKeys, adminLog];
