import { FILTERS, type Column } from '../../model/dashboard.js';
import { column, filterColumn, NO_DECISIONS, P95, RUN_LINK, SERIES, TIME, trouble } from '../panel.js';
import type { Dashboard, Panel } from '../panel.js';
import { APPROVAL_WAITS, DECISIONS } from '../runtime-metrics.js';
import { PARTS, percentile, RUNS, share, step } from '../sql.js';

const VERDICTS = [column('allow', 'count'), trouble('deny'), column('rewrite', 'count'), column('escalate', 'count')];
const VERDICT_COUNTS = VERDICTS.map(({ name }) => `sumIf(n, verdict = '${name}') AS ${name}`).join(',\n  ');
const NO_APPROVALS =
  'No approval was answered in this range. They come from approval spans, `swarmkit serve`, or `spanwake import --follow WORKSPACE`.';

function verdictsBy(key: Column, description: string): Panel {
  return {
    id: `by-${key.name}`,
    title: `By ${key.name}`,
    description,
    kind: 'table',
    width: 12,
    height: 8,
    empty: NO_DECISIONS,
    columns: [key, ...VERDICTS, column('unknown', 'count')],
    sql: `SELECT nullIf(d.${key.name}, '') AS ${key.name},
  ${VERDICT_COUNTS},
  sum(n) - allow - deny - rewrite - escalate AS unknown
FROM ${DECISIONS} AS d
GROUP BY d.${key.name}
ORDER BY deny DESC, sum(n) DESC, d.${key.name}
LIMIT 100`,
  };
}

/** The columns of one decision. The Run dashboard shows them too. */
export const DECISION_COLUMNS = [
  TIME,
  column('verdict'),
  filterColumn('agent', 'governance'),
  ...['kind', 'policy', 'tool', 'reason', 'decided_by'].map((name) => column(name)),
  column('wait_ms', 'ms'),
];
export const DECISION_FIELDS = DECISION_COLUMNS.map(({ name }) => name).join(', ');

function auditLog(condition: string): Pick<Panel, 'kind' | 'width' | 'height' | 'columns' | 'sql'> {
  return {
    kind: 'table',
    width: 24,
    height: 9,
    columns: [...DECISION_COLUMNS, ...RUN_LINK],
    sql: `SELECT ${DECISION_FIELDS}, run_id, tenant
FROM decisions
WHERE ${condition}
ORDER BY time DESC
LIMIT 100`,
  };
}

export const GOVERNANCE: Dashboard = {
  id: 'governance',
  title: 'Governance',
  question: 'What was blocked, and who waits?',
  filters: FILTERS,
  panels: [
    {
      id: 'totals',
      title: 'Decisions',
      description: "Gates, policy checks, guardrails and approvals, from runs and from SwarmKit's metrics, each once.",
      kind: 'stat',
      width: 15,
      height: 4,
      empty: NO_DECISIONS,
      columns: [...VERDICTS, trouble('denial_rate', 'ratio')],
      sql: `SELECT ${VERDICT_COUNTS},
  ${share('deny', 'sum(n)')} AS denial_rate
FROM ${DECISIONS}`,
    },
    {
      id: 'waiting',
      title: 'Waiting for a person',
      description: 'Runs that began in the range and are paused now. Answer them in the runtime.',
      kind: 'table',
      width: 9,
      height: 4,
      empty: 'No run that began in this range is waiting.',
      columns: [column('since', 'time'), filterColumn('run_name', 'governance'), ...RUN_LINK],
      sql: `SELECT start_time + toIntervalMillisecond(toInt64(duration_ms)) AS since, name AS run_name, run_id, tenant
FROM run_totals
WHERE outcome = 'waiting' AND ${RUNS}
ORDER BY since
LIMIT 100`,
    },
    {
      id: 'blocked',
      title: 'Blocked, rewritten or escalated',
      description: 'The latest 100, with their reasons.',
      empty:
        "No run in this range shows one. SwarmKit's metrics give only counts: for reasons, run `spanwake import --follow WORKSPACE`.",
      ...auditLog(`verdict IN ('deny', 'rewrite', 'escalate') AND ${PARTS}`),
    },
    {
      id: 'verdicts',
      title: 'Decisions by verdict',
      description: 'By the time at which the run began, or the metric was sent.',
      kind: 'timeseries',
      stacked: true,
      width: 12,
      height: 8,
      empty: NO_DECISIONS,
      columns: [TIME, SERIES, column('decisions', 'count')],
      sql: `SELECT ${step('at')} AS time, verdict AS series, sum(n) AS decisions
FROM ${DECISIONS}
GROUP BY time, series
ORDER BY time, series`,
    },
    verdictsBy(column('policy'), "The gate, rule or guard. SwarmKit's metrics name none."),
    verdictsBy(filterColumn('agent', 'governance'), "The agent that was checked. SwarmKit's metrics name none."),
    verdictsBy(column('scope'), 'What the check covers.'),
    {
      id: 'approvals',
      title: 'Approval waits',
      description:
        'Answered approvals. A metric that joins several gives their mean only, and is left out of the rest.',
      kind: 'table',
      width: 12,
      height: 8,
      empty: NO_APPROVALS,
      columns: [
        column('scope'),
        column('approvals', 'count'),
        column('mean_ms', 'ms'),
        P95,
        column('longest_ms', 'ms'),
      ],
      sql: `SELECT scope, sum(n) AS approvals, ${share('sum(total_ms)', 'approvals')} AS mean_ms,
  if(count(single_ms) = 0, NULL, ${percentile(95, 'single_ms')}) AS p95_ms,
  max(single_ms) AS longest_ms
FROM ${APPROVAL_WAITS}
GROUP BY scope
ORDER BY mean_ms DESC, scope
LIMIT 100`,
    },
    {
      id: 'waits',
      title: 'Approval wait over time',
      description: 'The mean of the approvals that were answered.',
      kind: 'timeseries',
      width: 12,
      height: 8,
      empty: NO_APPROVALS,
      columns: [TIME, column('mean_ms', 'ms')],
      sql: `SELECT ${step('at')} AS time, ${share('sum(total_ms)', 'sum(n)')} AS mean_ms
FROM ${APPROVAL_WAITS}
GROUP BY time
ORDER BY time`,
    },
    {
      id: 'audit',
      title: 'Audit log',
      description: 'The latest 100 decisions.',
      empty: NO_DECISIONS,
      ...auditLog(PARTS),
    },
  ],
};
