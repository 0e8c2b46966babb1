import type { FilterName } from '../model/dashboard.js';
import { DEMO_TENANT } from '../model/vocabulary.js';
import { FROM, inRange, TO } from './sql.js';

/** Its query gives text columns, which tell one alert from another, and one number named `value`. */
export interface Alert {
  id: string;
  title: string;
  /** How far back the query looks. */
  minutes: number;
  sql: string;
  above: number;
  /** `{label}` stands for a column's text, and `{value}` for the number. */
  summary: string;
  advice: string;
  /** Where to look, and the columns that become its filters. */
  link: { dashboard: string; panel: string; filters: FilterName[] };
}

const LEAST_RUNS = 10;
const LEAST_AFFECTED = 3;
/** A run is looked for this long after it began. */
const IN_WINDOW = `${inRange('time')} AND run_start_time >= ${FROM} - toIntervalDay(1) AND tenant != '${DEMO_TENANT}'`;
const BY_AGENT: FilterName[] = ['tenant', 'service', 'agent'];

/** Runs are counted, not events, so that one run pages nobody however badly it goes. */
function percentOfRuns(labels: string[], from: string, affected: string): string {
  return `SELECT ${labels.join(', ')}, round(100 * countIf(affected) / count()) AS value
FROM (
  SELECT ${labels.join(', ')}, max(${affected}) AS affected
  FROM ${from}
  GROUP BY ${labels.join(', ')}, run_id)
GROUP BY ${labels.join(', ')}
HAVING count() >= ${LEAST_RUNS} AND countIf(affected) >= ${LEAST_AFFECTED}`;
}

/** The least that it was in the window, so that one slow moment is no alert. */
function lagSeconds(name: string): string {
  return `SELECT collector, round(min(p.value) / 1000) AS value
FROM pipeline AS p
WHERE ${inRange('time')} AND name = 'spanwake.${name}'
GROUP BY collector`;
}

const pipelinePanel = (panel: string): Alert['link'] => ({ dashboard: 'pipeline', panel, filters: [] });

export const ALERTS: Alert[] = [
  {
    id: 'drift-rate',
    title: 'Agent drift rate',
    minutes: 60,
    sql: percentOfRuns(BY_AGENT, `drift WHERE source = 'spanwake' AND own AND ${IN_WINDOW}`, 'drifted'),
    above: 20,
    summary: 'Agent {agent} of {service} drifted in {value}% of its scored runs in the last hour.',
    advice: 'Read the evidence in the worst runs. A passage that recurs points to an injected document or tool result.',
    link: { dashboard: 'drift', panel: 'worst', filters: BY_AGENT },
  },
  {
    id: 'denial-rate',
    title: 'Agent denial rate',
    minutes: 60,
    // An agent's turns count too, because many runtimes record a decision only when it is a denial.
    sql: percentOfRuns(
      BY_AGENT,
      `(
    SELECT tenant, service, agent, run_id, verdict FROM decisions WHERE ${IN_WINDOW}
    UNION ALL
    SELECT tenant, service, agent, run_id, '' FROM agent_turns WHERE ${IN_WINDOW})`,
      "verdict = 'deny'",
    ),
    above: 25,
    summary: 'Agent {agent} of {service} was denied in {value}% of its runs in the last hour.',
    advice: 'Read the reasons, and see whether the policy or the agent changed.',
    link: { dashboard: 'governance', panel: 'blocked', filters: BY_AGENT },
  },
  {
    id: 'error-rate',
    title: 'Agent error rate',
    minutes: 30,
    sql: percentOfRuns(BY_AGENT, `agent_turns WHERE ${IN_WINDOW}`, 'failed'),
    above: 20,
    summary: 'Agent {agent} of {service} failed in {value}% of its runs in the last 30 minutes.',
    advice: 'Look for one tool or model behind the errors, then open a failed run.',
    link: { dashboard: 'tools', panel: 'tools', filters: BY_AGENT },
  },
  {
    id: 'run-error-rate',
    title: 'Run error rate',
    minutes: 30,
    sql: percentOfRuns(
      ['tenant', 'service', 'run_name'],
      `(
    SELECT tenant, service, name AS run_name, run_id, outcome, start_time AS run_start_time,
      start_time + toIntervalMillisecond(toInt64(duration_ms)) AS time
    FROM run_totals)
  WHERE ${IN_WINDOW}`,
      "outcome = 'error'",
    ),
    above: 20,
    summary: '{value}% of the runs of {run_name} in {service} failed in the last 30 minutes.',
    advice: 'Open one of them, or run `spanwake why RUN`.',
    link: { dashboard: 'overview', panel: 'troubled', filters: ['tenant', 'service', 'run_name'] },
  },
  {
    id: 'cost-spike',
    title: 'Cost spike',
    minutes: 25 * 60,
    // The usual hour is the mean of those with any cost, and at least a dollar, so that pennies page nobody.
    sql: `SELECT tenant, service,
  round(sumIf(cost, hours_ago = 0) / greatest(ifNull(avgIfOrNull(cost, hours_ago > 0), 0), 1), 1) AS value
FROM (
  SELECT tenant, service, intDiv(dateDiff('second', time, ${TO}), 3600) AS hours_ago, sum(ifNull(cost_usd, 0)) AS cost
  FROM model_calls
  WHERE ${IN_WINDOW}
  GROUP BY tenant, service, hours_ago
  HAVING cost > 0)
GROUP BY tenant, service`,
    above: 3,
    summary: '{service} spent {value} times its usual hour in the last hour.',
    advice: 'See whether a few dear runs, one agent or a change of model is behind it.',
    link: { dashboard: 'cost', panel: 'dearest', filters: ['tenant', 'service'] },
  },
  {
    id: 'analysis-lag',
    title: 'Ingest lags',
    minutes: 5,
    // A report waits in the same spool as the records, so the age of the latest one is a lag too.
    sql: `SELECT round(greatest(
  toFloat64(dateDiff('second', ifNull(maxOrNull(time), ${FROM}), ${TO})),
  ifNull(minOrNull(p.value) / 1000, 0))) AS value
FROM pipeline AS p
WHERE ${inRange('time')} AND name = 'spanwake.analysis.lag'`,
    above: 120,
    summary: 'No collector has stored and analysed anything newer than {value} seconds.',
    advice: 'Run `spanwake status`. Either the collector is down, or ClickHouse is behind and the spool is growing.',
    link: pipelinePanel('collectors'),
  },
  {
    id: 'collector-lag',
    title: 'A collector lags',
    minutes: 5,
    sql: lagSeconds('analysis.lag'),
    above: 120,
    summary: 'Collector {collector} is {value} seconds behind.',
    advice: 'Compare its ingest rate and spool with the others. If all are behind, ClickHouse needs more room.',
    link: pipelinePanel('lag'),
  },
  {
    id: 'drift-lag',
    title: 'Scoring lags',
    minutes: 5,
    sql: lagSeconds('drift.lag'),
    above: 900,
    summary: 'On collector {collector}, a run has waited {value} seconds for its drift score.',
    advice: 'Run `spanwake status`: it says whether the model is missing or failing. Else add cores or collectors.',
    link: pipelinePanel('lag'),
  },
  {
    id: 'ingest-stopped',
    title: 'Ingest stopped',
    minutes: 27 * 60,
    // Only after steady traffic: a runtime that is used now and then may be quiet. It then holds for a day.
    sql: `SELECT toFloat64(min(half_hours_ago) > 0
  AND hasAll(groupArray(half_hours_ago), range(min(half_hours_ago), min(half_hours_ago) + 6))) AS value
FROM (
  SELECT DISTINCT intDiv(dateDiff('second', time, ${TO}), 1800) AS half_hours_ago
  FROM pipeline AS p
  WHERE ${inRange('time')} AND name = 'spanwake.accepted' AND p.value > 0)`,
    above: 0,
    summary: 'Nothing has arrived for 30 minutes or more, after three hours of steady traffic.',
    advice: 'Look for refused requests, such as those with a revoked key, then at the runtimes and their endpoint.',
    link: pipelinePanel('rejects'),
  },
];
