import { FILTERS } from '../../model/dashboard.js';
import {
  column,
  filterColumn,
  NO_RUNS,
  NO_SCORES,
  NO_USAGE,
  P50,
  P95,
  RUN_LINK,
  SERIES,
  TIME,
  trouble,
  type Dashboard,
  type Panel,
} from '../panel.js';
import { CALLS, PARTS, percentile, RUNS, share, step } from '../sql.js';

function latestRuns(condition: string): Pick<Panel, 'columns' | 'sql'> {
  return {
    columns: [
      TIME,
      filterColumn('run_name'),
      column('outcome'),
      column('duration_ms', 'ms'),
      column('cost_usd', 'usd'),
      trouble('issues'),
      trouble('findings'),
      ...RUN_LINK,
    ],
    sql: `SELECT start_time AS time, name AS run_name, toString(r.outcome) AS outcome, duration_ms, cost_usd,
  issues, findings, run_id, tenant
FROM run_totals AS r
WHERE ${condition}
ORDER BY start_time DESC
LIMIT 50`,
  };
}

export const OVERVIEW: Dashboard = {
  id: 'overview',
  title: 'Overview',
  question: 'Is anything wrong?',
  filters: FILTERS,
  panels: [
    {
      id: 'totals',
      title: 'Runs',
      description: 'Runs that began in the range. Issues are failed gates, denied tool calls and errors.',
      kind: 'stat',
      width: 15,
      height: 4,
      empty: NO_RUNS,
      columns: [
        column('runs', 'count'),
        trouble('error_rate', 'ratio'),
        trouble('runs_with_issues'),
        trouble('runs_with_findings'),
        column('p95_ms', 'ms', { label: 'p95 duration' }),
      ],
      sql: `SELECT count() AS runs,
  ${share("countIf(outcome = 'error')")} AS error_rate,
  countIf(issues > 0) AS runs_with_issues,
  countIf(findings > 0) AS runs_with_findings,
  if(runs = 0, NULL, ${percentile(95, 'duration_ms')}) AS p95_ms
FROM run_totals
WHERE ${RUNS}`,
    },
    {
      id: 'cost',
      title: 'Cost',
      description: 'Each model call counted once. Calls without a price are left out: the Cost dashboard lists them.',
      kind: 'stat',
      width: 4,
      height: 4,
      empty: NO_USAGE,
      columns: [column('cost_usd', 'usd')],
      sql: `SELECT sum(c.cost_usd) AS cost_usd
FROM model_spend AS c
WHERE ${CALLS}`,
    },
    {
      id: 'drifted',
      title: 'Drift',
      description: 'The share of scored runs that wandered from their goal.',
      kind: 'stat',
      width: 5,
      height: 4,
      empty: NO_SCORES,
      columns: [trouble('runs_that_drifted', 'ratio')],
      sql: `SELECT ${share('countIf(drifted)', 'count(drift_score)')} AS runs_that_drifted
FROM runs
WHERE ${RUNS}`,
    },
    {
      id: 'outcomes',
      title: 'Runs by outcome',
      description: 'By the time at which each run began.',
      kind: 'timeseries',
      stacked: true,
      width: 12,
      height: 8,
      empty: NO_RUNS,
      columns: [TIME, SERIES, column('runs', 'count')],
      sql: `SELECT ${step('start_time')} AS time, toString(outcome) AS series, count() AS runs
FROM run_totals
WHERE ${RUNS}
GROUP BY time, outcome
ORDER BY time, series`,
    },
    {
      id: 'latency',
      title: 'Run duration',
      description: 'Percentiles of the runs that began in each step.',
      kind: 'timeseries',
      width: 12,
      height: 8,
      empty: NO_RUNS,
      columns: [TIME, P50, P95, column('p99_ms', 'ms', { label: 'p99' })],
      sql: `SELECT ${step('start_time')} AS time,
  ${percentile(50, 'duration_ms')} AS p50_ms,
  ${percentile(95, 'duration_ms')} AS p95_ms,
  ${percentile(99, 'duration_ms')} AS p99_ms
FROM run_totals
WHERE ${RUNS}
GROUP BY time
ORDER BY time`,
    },
    {
      id: 'by-name',
      title: 'By run name',
      description: 'Each topology, workflow or root agent, those with the most errors first.',
      kind: 'table',
      width: 16,
      height: 8,
      empty: NO_RUNS,
      columns: [
        filterColumn('run_name'),
        column('runs', 'count'),
        trouble('errors'),
        trouble('issues'),
        trouble('findings'),
        P50,
        P95,
      ],
      sql: `SELECT name AS run_name, count() AS runs, countIf(outcome = 'error') AS errors,
  sum(r.issues) AS issues, sum(r.findings) AS findings,
  ${percentile(50, 'duration_ms')} AS p50_ms,
  ${percentile(95, 'duration_ms')} AS p95_ms
FROM run_totals AS r
WHERE ${RUNS}
GROUP BY name
ORDER BY errors DESC, runs DESC, name
LIMIT 100`,
    },
    {
      id: 'findings',
      title: 'Findings',
      description: 'Problems that Spanwake detected, by type.',
      kind: 'bars',
      width: 8,
      height: 8,
      empty: 'Nothing was found in this range.',
      columns: [column('type'), column('findings', 'count')],
      sql: `SELECT type, count() AS findings
FROM findings
WHERE ${PARTS}
GROUP BY type
ORDER BY findings DESC, type`,
    },
    {
      id: 'troubled',
      title: 'Runs to look at',
      description: 'The latest 50 with an issue or a finding.',
      kind: 'table',
      width: 24,
      height: 8,
      empty: 'No run in this range has an issue or a finding.',
      ...latestRuns(`${RUNS}\n  AND (issues > 0 OR findings > 0)`),
    },
    {
      id: 'recent',
      title: 'Recent runs',
      description: 'The latest 50.',
      kind: 'table',
      width: 24,
      height: 10,
      empty: NO_RUNS,
      ...latestRuns(RUNS),
    },
  ],
};
