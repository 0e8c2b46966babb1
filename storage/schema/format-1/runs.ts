// What the analysis and the drift scorer make of it.
import type { Table } from '../table.js';
import { mergeBase } from './merging.js';

const AT = `span_id String, time DateTime64(6, 'UTC'), agent String`;
// A view that unfolds an array reads all of its fields, so those of the long arrays are kept small.
const LABEL = 'LowCardinality(String)';
const OFTEN_AT = `span_id FixedString(16), time DateTime64(6, 'UTC'), agent ${LABEL}`;
const USAGE = `input_tokens Nullable(UInt64), output_tokens Nullable(UInt64), cache_read_tokens Nullable(UInt64),
    cache_write_tokens Nullable(UInt64), reasoning_tokens Nullable(UInt64), cost_usd Nullable(Float64)`;

export const runRows: Table = {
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

export const runDrift: Table = {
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
