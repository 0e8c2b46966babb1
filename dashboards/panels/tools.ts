import { FILTERS } from '../../model/dashboard.js';
import { column, filterColumn, NO_USAGE, P50, P95, RUN_LINK, SERIES, TIME, trouble } from '../panel.js';
import type { Dashboard, Panel } from '../panel.js';
import { CALLS, equals, matching, named, nameOrNull, PARTS, percentile, RUNS, share, step } from '../sql.js';

const NO_TOOLS = 'No tool calls in this range. They come from spans that name a tool.';
const HEALTH = [column('calls', 'count'), trouble('errors'), trouble('error_rate', 'ratio')];

/** A tool is in use if any agent calls it, since a run's tools on offer are not told apart by agent. */
const TOOL_USE = matching('run_start_time', { agent: 'true', model: 'true' });

// These stay out of subqueries, in which ClickHouse would read every array, used or not.
const TOOL_TIMINGS = `run_timings
ARRAY JOIN tool_agents AS agent, tool_names AS label, tool_us AS us, tool_failed AS failed
WHERE ${PARTS}`;
const MODEL_TIMINGS = `run_timings
ARRAY JOIN model_agents AS agent, model_names AS label, model_us AS us, model_failed AS failed,
  model_counts AS times, model_finish_reasons AS finish_reason
WHERE ${matching('run_start_time', { model: equals('model', 'label') })}`;

/** SwarmKit reports no calls of its own tools for planning and delegation, so their use is unknown. */
const SWARMKIT_CONTROL =
  "(source = 'swarmkit' AND match(tool, '^delegate_to_|^(create|read|update)-(scope|task-plan|task-result)'))";

/** Tool calls and model calls get the same panels. */
const SUBJECTS = [
  {
    key: column('tool'),
    from: TOOL_TIMINGS,
    where: PARTS,
    calls: 'count()',
    timed: undefined,
    empty: NO_TOOLS,
  },
  {
    key: filterColumn('model', 'tools'),
    from: MODEL_TIMINGS,
    where: CALLS,
    calls: 'sum(times)',
    // A figure for several calls has the duration of the step around them.
    timed: 'times = 1',
    empty: NO_USAGE,
  },
];
type Subject = (typeof SUBJECTS)[number];

const counts = (calls: string): string =>
  `${calls} AS calls, countIf(failed) AS errors, ${share('errors', 'calls')} AS error_rate`;

/** Whole numbers sort faster, so they become milliseconds last. */
function latency(level: 50 | 95, timed?: string): string {
  const count = timed ? `countIf(${timed})` : 'count()';
  return `if(${count} = 0, NULL, ${percentile(level, 'us', timed)} / 1000) AS p${level}_ms`;
}

function totals({ key, from, calls, timed, empty }: Subject): Panel {
  return {
    id: `${key.name}-totals`,
    title: `${key.label} calls`,
    description: 'In the runs that began in the range.',
    kind: 'stat',
    width: 12,
    height: 4,
    empty,
    columns: [...HEALTH, P95],
    sql: `SELECT ${counts(calls)},
  ${latency(95, timed)}
FROM ${from}`,
  };
}

function ranking({ key, from, calls, timed, empty }: Subject): Panel {
  return {
    id: `${key.name}s`,
    title: `${key.label}s`,
    description: 'Those with the most errors first, then the slowest.',
    kind: 'table',
    width: 12,
    height: 8,
    empty,
    columns: [key, ...HEALTH, P50, P95],
    sql: `SELECT ${nameOrNull('label')} AS ${key.name}, ${counts(calls)},
  ${latency(50, timed)},
  ${latency(95, timed)}
FROM ${from}
GROUP BY label
ORDER BY errors DESC, p95_ms DESC, label
LIMIT 100`,
  };
}

function traffic({ key, from, calls, empty }: Subject): Panel {
  return {
    id: `${key.name}-calls`,
    title: `${key.label} calls over time`,
    description: 'By the time at which each run began.',
    kind: 'timeseries',
    stacked: true,
    width: 12,
    height: 7,
    empty,
    columns: [TIME, SERIES, column('calls', 'count')],
    sql: `SELECT ${step('run_start_time')} AS time, if(failed, 'error', 'completed') AS series, ${calls} AS calls
FROM ${from}
GROUP BY time, failed
ORDER BY time, series`,
  };
}

function speed({ key, from, timed, empty }: Subject): Panel {
  return {
    id: `${key.name}-latency`,
    title: `${key.label} latency`,
    description: 'Percentiles of the calls of the runs that began in each step.',
    kind: 'timeseries',
    width: 12,
    height: 7,
    empty,
    columns: [TIME, P50, P95],
    sql: `SELECT ${step('run_start_time')} AS time,
  ${latency(50, timed)},
  ${latency(95, timed)}
FROM ${from}
GROUP BY time
ORDER BY time`,
  };
}

function failures({ key, where }: Subject): Panel {
  return {
    id: `${key.name}-failures`,
    title: `Failed ${key.name} calls`,
    description: 'The latest 50.',
    kind: 'table',
    width: 12,
    height: 8,
    empty: `No ${key.name} call failed in this range.`,
    columns: [TIME, key, filterColumn('agent', 'tools'), ...RUN_LINK],
    sql: `SELECT time, ${key.name}, agent, run_id, tenant
FROM ${key.name}_calls AS c
WHERE ${where}
  AND failed
ORDER BY time DESC
LIMIT 50`,
  };
}

export const TOOLS: Dashboard = {
  id: 'tools',
  title: 'Tools and models',
  question: 'What is slow or failing?',
  filters: FILTERS,
  panels: [
    ...[totals, ranking, failures, traffic, speed].flatMap((panel) => SUBJECTS.map(panel)),
    {
      id: 'incidents',
      title: 'Retries and fallbacks',
      description: 'These and the other times that a runtime stepped in.',
      kind: 'table',
      width: 10,
      height: 8,
      empty: 'No runtime reported a retry, a fallback or another intervention in this range.',
      columns: [column('type'), column('target'), column('rule'), column('times', 'count')],
      sql: `SELECT type, target, rule, count() AS times
FROM incidents
WHERE ${PARTS}
GROUP BY type, target, rule
ORDER BY times DESC, type, target, rule
LIMIT 100`,
    },
    {
      id: 'finish-reasons',
      title: 'Finish reasons',
      description: '`length` means that the output was cut short.',
      kind: 'bars',
      width: 7,
      height: 8,
      empty: NO_USAGE,
      columns: [column('reason'), column('calls', 'count')],
      sql: `SELECT ${named('finish_reason')} AS reason, sum(times) AS calls
FROM ${MODEL_TIMINGS}
GROUP BY finish_reason
ORDER BY calls DESC, reason
LIMIT 12`,
    },
    {
      id: 'unused',
      title: 'Offered but never used',
      description: 'No run in the range called these tools, yet their definitions cost tokens.',
      kind: 'table',
      width: 7,
      height: 8,
      empty: 'None in this range. It needs spans that list the tools on offer, which content capture turns on.',
      columns: [column('tool'), column('runs', 'count', { label: 'Offered in runs' })],
      sql: `SELECT tool, runs
FROM (
  SELECT arrayJoin(offered_tools) AS tool, count() AS runs
  FROM run_totals
  WHERE ${RUNS} AND NOT ${SWARMKIT_CONTROL}
  GROUP BY tool)
WHERE tool NOT IN (SELECT used FROM run_timings ARRAY JOIN tool_names AS used WHERE ${TOOL_USE} GROUP BY used)
ORDER BY runs DESC, tool
LIMIT 100`,
    },
  ],
};
