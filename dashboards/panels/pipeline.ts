import { column, SERIES, TIME, trouble, type Dashboard, type Panel } from '../panel.js';
import { inRange, step, TO } from '../sql.js';

const EMPTY =
  'Each collector reports every 15 seconds while it runs. Only an administrator, who sees every tenant, sees its figures.';
const FIGURES = `FROM pipeline AS p
WHERE ${inRange('p.time')}`;

const total = (name: string): string => `sumIf(value, name = 'spanwake.${name}')`;
const latest = (name: string): string => `argMaxIfOrNull(value, p.time, name = 'spanwake.${name}')`;
const highest = (name: string): string => `maxIfOrNull(value, name = 'spanwake.${name}')`;

const CHART = { kind: 'timeseries', width: 12, height: 7, empty: EMPTY } satisfies Partial<Panel>;

export const PIPELINE: Dashboard = {
  id: 'pipeline',
  title: 'Pipeline',
  question: 'Is Spanwake itself healthy?',
  filters: [],
  panels: [
    {
      id: 'collectors',
      title: 'Collectors',
      description:
        'Counts for the range, and the latest levels. Silence is the time from its last report to the end of the range.',
      kind: 'table',
      width: 24,
      height: 5,
      empty: EMPTY,
      columns: [
        column('collector'),
        column('silence_ms', 'ms', { warnAbove: 120_000 }),
        column('accepted', 'count'),
        trouble('rejected'),
        trouble('refused_requests'),
        column('spool', 'bytes'),
        column('analysis_lag_ms', 'ms', { warnAbove: 60_000 }),
        column('drift_lag_ms', 'ms', { warnAbove: 600_000 }),
      ],
      sql: `SELECT collector, dateDiff('millisecond', max(p.time), least(${TO}, now64())) AS silence_ms,
  ${total('accepted')} AS accepted,
  ${total('rejected')} AS rejected,
  ${total('refused')} AS refused_requests,
  ${latest('spool.size')} AS spool,
  ${latest('analysis.lag')} AS analysis_lag_ms,
  ${latest('drift.lag')} AS drift_lag_ms
${FIGURES}
GROUP BY collector
ORDER BY silence_ms, collector
LIMIT 100`,
    },
    {
      ...CHART,
      id: 'ingest',
      title: 'Ingest rate',
      description: 'Spans, metric points and log records that were acknowledged.',
      stacked: true,
      columns: [TIME, SERIES, column('rate', 'per-second')],
      sql: `SELECT time, series, sum(own_rate) AS rate
FROM (
  SELECT ${step('p.time')} AS time, detail AS series, sum(value) / sum(interval_s) AS own_rate
  ${FIGURES} AND name = 'spanwake.accepted' AND interval_s > 0
  GROUP BY time, series, collector)
GROUP BY time, series
ORDER BY time, series`,
    },
    {
      ...CHART,
      id: 'rejects',
      title: 'Rejects',
      description: 'Records left out of a request, by signal, and whole requests refused, by reason.',
      stacked: true,
      empty: 'Nothing was rejected or refused in this range.',
      columns: [TIME, SERIES, column('rejects', 'count')],
      sql: `SELECT ${step('p.time')} AS time, concat(replaceOne(name, 'spanwake.', ''), ': ', detail) AS series,
  sum(value) AS rejects
${FIGURES} AND name IN ('spanwake.rejected', 'spanwake.refused')
GROUP BY time, series
ORDER BY time, series`,
    },
    {
      ...CHART,
      id: 'spool',
      title: 'Spool size',
      description: 'Acknowledged records that wait on disk. It grows while ClickHouse is down or behind.',
      columns: [TIME, SERIES, column('spool', 'bytes')],
      sql: `SELECT ${step('p.time')} AS time, collector AS series, max(value) AS spool
${FIGURES} AND name = 'spanwake.spool.size'
GROUP BY time, series
ORDER BY time, series`,
    },
    {
      ...CHART,
      id: 'lag',
      title: 'Lag',
      description: 'How long the oldest record has waited to be analysed, and the oldest run to be scored.',
      columns: [TIME, column('analysis_ms', 'ms'), column('drift_ms', 'ms')],
      sql: `SELECT ${step('p.time')} AS time, ${highest('analysis.lag')} AS analysis_ms, ${highest('drift.lag')} AS drift_ms
${FIGURES}
GROUP BY time
ORDER BY time`,
    },
  ],
};
