// The dashboard panels that the Collector's table can answer too, each with the fastest SQL that we found for it.
// That SQL knows the corpus: it picks spans by name, which is in the table's key, takes a root span for its run, and has
// the prices written in. It does not drop repeated spans or usage, as the views do.
import { Prices, type Priceable } from '../../processors/price/prices.js';
import { MODELS } from '../corpora/runs.js';

export interface Question {
  /** The dashboard and the panel. */
  panel: `${string}/${string}`;
  sql: string;
  /** A column whose sum must be the same in both answers. */
  check: string;
}

const attribute = (key: string): string => `SpanAttributes['gen_ai.${key}']`;
const spans = (operation: string): string => `otel_traces WHERE SpanName LIKE '${operation} %'
  AND Timestamp BETWEEN fromUnixTimestamp64Milli({from:Int64}) AND fromUnixTimestamp64Milli({to:Int64})`;
const [ROOTS, CALLS, TOOLS] = ['invoke_agent', 'chat', 'execute_tool'].map(spans);

const TIME = 'toStartOfInterval(toDateTime(Timestamp), toIntervalSecond({step:UInt32})) AS time';
const FAILED = "StatusCode = 'Error'";
const PERCENTILES = 'quantilesExact(0.5, 0.95, 0.99)(Duration / 1e6) AS q, q[1] AS p50_ms, q[2] AS p95_ms';
const [INPUT, OUTPUT] = ['input', 'output'].map((side) => `toUInt64(${attribute(`usage.${side}_tokens`)})`);

function rate(tokens: 'inputTokens' | 'outputTokens'): string {
  const rates = MODELS.map(([provider, , model]) => {
    const call: Priceable = { provider, model, [tokens]: 1000 };
    new Prices().apply(call, Date.now);
    return ((call.costUsd ?? 0) / 1000).toExponential();
  });
  return `transform(SpanName, [${MODELS.map(([, asked]) => `'chat ${asked}'`)}], [${rates}], 0.)`;
}

const COST = `sum(${INPUT} * ${rate('inputTokens')} + ${OUTPUT} * ${rate('outputTokens')}) AS cost_usd`;
const USAGE = `${COST}, sum(${INPUT}) AS input_tokens, sum(${OUTPUT}) AS output_tokens`;
const HEALTH = `count() AS calls, countIf(${FAILED}) AS errors, ${PERCENTILES}`;
const dearest = (key: string): string =>
  `SELECT ${key} AS k, ${USAGE} FROM ${CALLS} GROUP BY k ORDER BY cost_usd DESC LIMIT 50`;

const ask = (panel: Question['panel'], check: string, sql: string): Question => ({ panel, check, sql });

export const QUESTIONS: Question[] = [
  ask(
    'overview/totals',
    'runs_with_issues',
    `SELECT count() AS runs, avg(${FAILED}), ${PERCENTILES},
      (SELECT uniqExact(TraceId) FROM otel_traces WHERE ${FAILED}) AS runs_with_issues FROM ${ROOTS}`,
  ),
  ask('overview/cost', 'cost_usd', `SELECT ${COST} FROM ${CALLS}`),
  ask(
    'overview/outcomes',
    'runs',
    `SELECT ${TIME}, ${FAILED} AS failed, count() AS runs FROM ${ROOTS} GROUP BY ALL ORDER BY ALL`,
  ),
  ask('overview/latency', 'p50_ms', `SELECT ${TIME}, ${PERCENTILES} FROM ${ROOTS} GROUP BY time ORDER BY time`),
  ask(
    'overview/by-name',
    'issues',
    `SELECT * FROM (SELECT substring(SpanName, 14) AS agent, ${HEALTH} FROM ${ROOTS} GROUP BY agent) AS r
    LEFT JOIN (SELECT ${attribute('agent.name')} AS agent, count() AS issues FROM otel_traces WHERE ${FAILED} GROUP BY agent) AS i
    USING agent`,
  ),
  ask(
    'overview/recent',
    'cost_usd',
    `WITH latest AS (SELECT TraceId, Timestamp, SpanName, Duration FROM ${ROOTS} ORDER BY Timestamp DESC LIMIT 50)
    SELECT * FROM latest JOIN (
      SELECT TraceId, ${COST} FROM ${CALLS} AND Timestamp >= (SELECT min(Timestamp) FROM latest)
        AND TraceId IN (SELECT TraceId FROM latest) GROUP BY TraceId) AS c USING TraceId`,
  ),
  ask('cost/totals', 'input_tokens', `SELECT ${USAGE} FROM ${CALLS}`),
  ask('cost/by-agent', 'cost_usd', dearest(attribute('agent.name'))),
  ask('cost/by-model', 'cost_usd', dearest('SpanName')),
  ask('cost/by-session', 'cost_usd', dearest(attribute('conversation.id'))),
  ask('cost/dearest', 'cost_usd', dearest('TraceId')),
  ask('cost/cost', 'cost_usd', `SELECT ${TIME}, SpanName, ${COST} FROM ${CALLS} GROUP BY time, SpanName ORDER BY time`),
  ask(
    'cost/tokens',
    'output',
    `SELECT ${TIME}, sum(${INPUT}), sum(${OUTPUT}) AS output FROM ${CALLS} GROUP BY time ORDER BY time`,
  ),
  ask('tools/tools', 'errors', `SELECT SpanName, ${HEALTH} FROM ${TOOLS} GROUP BY SpanName`),
  ask('tools/models', 'calls', `SELECT SpanName, ${HEALTH} FROM ${CALLS} GROUP BY SpanName`),
  ask(
    'tools/tool-calls',
    'calls',
    `SELECT ${TIME}, ${FAILED} AS failed, count() AS calls FROM ${TOOLS} GROUP BY ALL ORDER BY ALL`,
  ),
  ask('tools/model-latency', 'p50_ms', `SELECT ${TIME}, ${PERCENTILES} FROM ${CALLS} GROUP BY time ORDER BY time`),
  ask(
    'tools/finish-reasons',
    'calls',
    `SELECT ${attribute('response.finish_reasons')} AS reason, count() AS calls FROM ${CALLS} GROUP BY reason`,
  ),
];
