// What the analysis and the drift scorer make of it.
import type { Table } from '../table.js';
import { mergeBase } from './merging.js';

const AT = `span_id String, time DateTime64(6, 'UTC'), agent String`;
const LABEL = 'LowCardinality(String)';
const TOKENS = ['input', 'output', 'cache_read', 'cache_write', 'reasoning'].map(
  (kind) => `${kind}_tokens Nullable(UInt64)`,
);

// What dashboards scan is kept out of ZSTD, which takes three times as long to unpack. T64 takes whole numbers only.
const QUICK = 'CODEC(LZ4)';
const WHOLE = 'CODEC(T64, LZ4)';

/** Unlike a Nested column's, its fields share one stream of lengths in every kind of part, and in an insert. */
const rareList = (fields: string): string => `Array(Tuple(${fields}))`;
const list = (fields: string): string => `${rareList(fields)} ${QUICK}`;
/** The whole numbers of the list of the same name, item for item. They are apart because a column has one codec. */
const figures = (fields: string): string => `${rareList(fields)} ${WHOLE}`;

// Nearly every span is an item in one of these lists, so its id is bytes, and its time counts from the run's start.
const WORK = `span_id FixedString(8), agent ${LABEL}`;
const WORK_FIGURES = 'after_us Int64, duration_us UInt64, failed Bool';

/** `trace_id` is empty where it would repeat `run_id`, and `trace_ids` where it would only repeat `trace_id`. */
export const runRows: Table = {
  name: 'run_rows',
  shardBy: 'cityHash64(run_id)',
  columns: `
  tenant ${LABEL} ${QUICK},
  start_time DateTime64(6, 'UTC') ${WHOLE},
  run_id String ${QUICK},
  analysis UInt64 ${WHOLE},
  superseded Bool ${QUICK},
  analysed_at DateTime64(3, 'UTC') DEFAULT now64(3) ${WHOLE},
  collector UInt32 ${QUICK},
  expires DateTime('UTC') ${WHOLE},
  text_expires DateTime('UTC') ${WHOLE},
  trace_id String,
  trace_ids Array(String),
  name ${LABEL} ${QUICK},
  service ${LABEL} ${QUICK},
  environment ${LABEL} ${QUICK},
  version ${LABEL} ${QUICK},
  source ${LABEL} ${QUICK},
  origin ${LABEL} ${QUICK},
  session_id String ${QUICK},
  user_id String,
  ids Map(String, String),
  imported Bool ${QUICK},
  outcome Enum8('cancelled' = 1, 'completed' = 2, 'error' = 3, 'running' = 4, 'unknown' = 5, 'waiting' = 6) ${QUICK},
  outcome_reason String TTL text_expires,
  duration_us UInt64 ${WHOLE},
  span_count UInt32 ${WHOLE},
  model_call_count UInt32 ${WHOLE},
  unpriced_calls UInt32 ${WHOLE},
  tool_call_count UInt32 ${WHOLE},
  issues UInt32 ${WHOLE},
  ${TOKENS.map((column) => `${column} ${WHOLE}`).join(',\n  ')},
  cost_usd Nullable(Float64) ${QUICK},
  goal String TTL text_expires,
  answer String TTL text_expires,
  decision_reasons Array(String) TTL text_expires,
  scorable Bool ${QUICK},
  agents Array(${LABEL}) ${QUICK},
  offered_tools Array(${LABEL}),
  spend ${list(`agent ${LABEL}, model ${LABEL}, provider ${LABEL},
    cost_usd Nullable(Float64)`)},
  spend_figures ${figures(`unpriced_calls UInt32,
    ${TOKENS.join(', ')}`)},
  call ${list(`${WORK}, model ${LABEL}, provider ${LABEL},
    cost_source ${LABEL}, finish_reason ${LABEL}, cost_usd Nullable(Float64)`)},
  call_figures ${figures(`${WORK_FIGURES}, embedding Bool, calls UInt32,
    ${TOKENS.join(', ')}`)},
  tool ${list(`${WORK}, name ${LABEL}`)},
  tool_figures ${figures(WORK_FIGURES)},
  turn ${list(`${WORK}, parent_agent ${LABEL}`)},
  turn_figures ${figures(WORK_FIGURES)},
  decision ${rareList(`${AT}, kind String, policy String, scope String,
    tool String, verdict String, decided_by String, wait_ms Nullable(Float64)`)},
  finding ${rareList(`${AT}, type String, message String`)},
  incident ${rareList(`${AT}, type String, rule String, target String`)},
  evaluation ${rareList(`${AT}, name String, score Nullable(Float64), label String`)},
  reported ${rareList(`${AT}, source String, distance Float64,
    threshold Nullable(Float64), drifted Bool`)},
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
