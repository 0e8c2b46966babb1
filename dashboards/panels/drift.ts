import { FILTERS } from '../../model/dashboard.js';
import { column, filterColumn, NO_RUNS, NO_SCORES, RUN_LINK, SERIES, TIME, trouble, type Dashboard } from '../panel.js';
import { RUNTIME_DRIFT } from '../runtime-metrics.js';
import { named, PARTS, percentile, RUNS, share, step } from '../sql.js';

const SCORES = `FROM drift
WHERE source = 'spanwake' AND own AND ${PARTS}`;
const NO_RUNTIME_SCORES =
  'No runtime sent its own scores. `swarmkit serve` does when intent monitoring is on; after `swarmkit run`, use `spanwake import --follow WORKSPACE`.';
const BREACHES = [column('runs', 'count', { label: 'Scored runs' }), trouble('drifted'), trouble('share', 'ratio')];
const SCORE = column('score', 'number');
const BINS = 10;

export const DRIFT: Dashboard = {
  id: 'drift',
  title: 'Drift',
  question: 'Which agents wander?',
  filters: FILTERS,
  panels: [
    {
      id: 'totals',
      title: "Spanwake's scores",
      description: 'A score, from 0 to 1, judges a whole run against its goal. A run without text cannot be scored.',
      kind: 'stat',
      width: 16,
      height: 4,
      empty: NO_RUNS,
      columns: [
        column('scored_runs', 'count'),
        trouble('drifted_runs'),
        trouble('drift_rate', 'ratio'),
        column('not_scorable', 'ratio'),
        column('pending', 'count'),
      ],
      sql: `SELECT count(drift_score) AS scored_runs,
  countIf(drifted) AS drifted_runs,
  ${share('drifted_runs', 'scored_runs')} AS drift_rate,
  ${share("countIf(drift_state = 'no_text')")} AS not_scorable,
  countIf(drift_state = 'pending') AS pending
FROM runs
WHERE ${RUNS}`,
    },
    {
      id: 'runtime-totals',
      title: "Runtimes' own checks",
      description: "Answers that a runtime scored by itself, and those above the runtime's own threshold.",
      kind: 'stat',
      width: 8,
      height: 4,
      empty: NO_RUNTIME_SCORES,
      columns: [column('answers', 'count'), trouble('breaches')],
      sql: `SELECT sum(n) AS answers, sum(breached) AS breaches
FROM ${RUNTIME_DRIFT}`,
    },
    {
      id: 'by-agent',
      title: 'By agent',
      description: 'The runs in which each agent was scored, and those in which it drifted.',
      kind: 'table',
      width: 12,
      height: 8,
      empty: NO_SCORES,
      columns: [filterColumn('agent', 'drift'), ...BREACHES],
      sql: `SELECT nullIf(who, '') AS agent, count() AS runs, countIf(breached) AS drifted, drifted / runs AS share
FROM (
  SELECT agent AS who, max(drifted) AS breached
  ${SCORES}
  GROUP BY who, cityHash64(tenant, run_id))
GROUP BY who
ORDER BY drifted DESC, runs DESC, who
LIMIT 100`,
    },
    {
      id: 'by-model',
      title: 'By model',
      description: 'A run counts for each model that it called.',
      kind: 'table',
      width: 12,
      height: 8,
      empty: NO_SCORES,
      columns: [filterColumn('model', 'drift'), ...BREACHES],
      sql: `SELECT arrayJoin(models) AS model, count() AS runs, countIf(r.drifted) AS drifted, drifted / runs AS share
FROM runs AS r
WHERE drift_score IS NOT NULL AND ${RUNS}
GROUP BY model
HAVING model != ''
ORDER BY drifted DESC, runs DESC, model
LIMIT 100`,
    },
    {
      id: 'worst',
      title: 'Worst runs',
      description: 'The 50 highest scores, each with what the agent did or followed. Distance is 1 − cosine.',
      kind: 'table',
      width: 24,
      height: 9,
      empty: NO_SCORES,
      columns: [
        TIME,
        filterColumn('run_name', 'drift'),
        filterColumn('agent', 'drift'),
        SCORE,
        column('distance', 'number'),
        column('evidence'),
        ...RUN_LINK,
      ],
      sql: `SELECT run_start_time AS time, run_name, agent, score, distance, evidence, run_id, tenant
${SCORES}
ORDER BY score DESC, run_start_time DESC
LIMIT 1 BY tenant, run_id
LIMIT 50`,
    },
    {
      id: 'scores',
      title: 'Scores over time',
      description: 'Of whole runs. The default threshold is 0.75.',
      kind: 'timeseries',
      width: 12,
      height: 9,
      empty: NO_SCORES,
      columns: [
        TIME,
        column('median', 'number'),
        column('p95', 'number', { label: 'p95' }),
        column('highest', 'number'),
      ],
      sql: `SELECT ${step('start_time')} AS time,
  ${percentile(50, 'assumeNotNull(drift_score)')} AS median,
  ${percentile(95, 'assumeNotNull(drift_score)')} AS p95,
  max(drift_score) AS highest
FROM runs
WHERE drift_score IS NOT NULL AND ${RUNS}
GROUP BY time
ORDER BY time`,
    },
    {
      id: 'distribution',
      title: 'Distribution of scores',
      description: 'Runs, by their score.',
      kind: 'bars',
      width: 12,
      height: 9,
      empty: NO_SCORES,
      columns: [column('score'), column('runs', 'count')],
      // Empty bins are shown too, unless all are.
      sql: `SELECT concat(toDecimalString(bin / ${BINS}, 1), ' to ', toDecimalString((bin + 1) / ${BINS}, 1)) AS score, runs
FROM (
  SELECT countResample(0, ${BINS}, 1)(toUInt8(least(assumeNotNull(drift_score) * ${BINS}, ${BINS - 1}))) AS counts
  FROM runs
  WHERE drift_score IS NOT NULL AND ${RUNS})
ARRAY JOIN counts AS runs, range(${BINS}) AS bin
WHERE arraySum(counts) > 0
ORDER BY bin`,
    },
    {
      id: 'runtime-agents',
      title: "Runtimes' own scores, by agent",
      description: "Distances, such as SwarmKit's 1 − cosine. They are not on the scale of Spanwake's score.",
      kind: 'table',
      width: 12,
      height: 8,
      empty: NO_RUNTIME_SCORES,
      columns: [
        filterColumn('agent', 'drift'),
        column('answers', 'count'),
        trouble('breaches'),
        column('mean_distance', 'number'),
      ],
      sql: `SELECT agent, sum(n) AS answers, sum(breached) AS breaches, ${share('sum(total)', 'answers')} AS mean_distance
FROM ${RUNTIME_DRIFT}
GROUP BY agent
ORDER BY breaches DESC, mean_distance DESC, agent
LIMIT 100`,
    },
    {
      id: 'runtime-scores',
      title: "Runtimes' own scores over time",
      description: 'The mean distance, for the 10 highest agents in each step.',
      kind: 'timeseries',
      width: 12,
      height: 8,
      empty: NO_RUNTIME_SCORES,
      columns: [TIME, SERIES, column('distance', 'number')],
      sql: `SELECT ${step('at')} AS time, ${named('agent')} AS series, ${share('sum(total)', 'sum(n)')} AS distance
FROM ${RUNTIME_DRIFT}
GROUP BY time, series
ORDER BY time, distance DESC, series
LIMIT 10 BY time`,
    },
  ],
};
