import { FILTERS, type Column } from '../../model/dashboard.js';
import { column, filterColumn, NO_USAGE, RUN_LINK, SERIES, TIME, trouble } from '../panel.js';
import type { Dashboard, Panel } from '../panel.js';
import { points } from '../runtime-metrics.js';
import { CALLS, largestSeries, nameOrNull, RUNS, share, step } from '../sql.js';

const DOLLARS = column('cost_usd', 'usd');
const USAGE = [DOLLARS, column('input_tokens', 'count'), column('output_tokens', 'count')];
const USAGE_SUMS = USAGE.map(({ name }) => `sum(c.${name}) AS ${name}`).join(', ');
const CACHE_SHARE = `${share('sum(c.cache_read_tokens)', 'sum(c.input_tokens)')} AS cache_share`;
const UNPRICED = 'c.cost_usd IS NULL AND ifNull(c.input_tokens, 0) + ifNull(c.output_tokens, 0) > 0';

function usageBy(key: Column, description: string): Panel {
  return {
    id: `by-${key.label.toLowerCase()}`,
    title: `By ${key.label.toLowerCase()}`,
    description,
    kind: 'table',
    width: 12,
    height: 8,
    empty: NO_USAGE,
    columns: [key, ...USAGE, column('cache_share', 'ratio')],
    sql: `SELECT ${nameOrNull('label')} AS ${key.name}, * EXCEPT label
FROM (
  SELECT ${key.name} AS label, ${USAGE_SUMS},
    ${CACHE_SHARE}
  FROM model_spend AS c
  WHERE ${CALLS}
  GROUP BY label
  ORDER BY cost_usd DESC, input_tokens DESC, label
  LIMIT 50)`,
  };
}

const COMPRESSION_RATIO = 'swarmkit.compression.ratio';

export const COST: Dashboard = {
  id: 'cost',
  title: 'Cost',
  question: 'Where does the money go?',
  filters: FILTERS,
  panels: [
    {
      id: 'totals',
      title: 'Totals',
      description: 'Each model call counted once. Cache share is the part of the input that was read from a cache.',
      kind: 'stat',
      width: 24,
      height: 4,
      empty: NO_USAGE,
      columns: [...USAGE, column('cache_share', 'ratio'), trouble('unpriced_calls')],
      sql: `SELECT ${USAGE_SUMS},
  ${CACHE_SHARE},
  sum(c.unpriced_calls) AS unpriced_calls
FROM model_spend AS c
WHERE ${CALLS}`,
    },
    usageBy(filterColumn('agent', 'cost'), 'The 50 dearest. A row with no name is usage that no agent claims.'),
    usageBy(filterColumn('model', 'cost'), 'The 50 dearest. A row with no name is usage that names no model.'),
    {
      id: 'cost',
      title: 'Cost by model',
      description: 'By the time at which each run began.',
      kind: 'timeseries',
      stacked: true,
      width: 12,
      height: 8,
      empty: NO_USAGE,
      columns: [TIME, SERIES, DOLLARS],
      sql: largestSeries(
        `SELECT ${step('run_start_time')} AS time, model AS series, sum(cost_usd) AS amount
FROM model_spend
WHERE ${CALLS}
GROUP BY time, series
HAVING amount IS NOT NULL`,
        'cost_usd',
      ),
    },
    {
      id: 'tokens',
      title: 'Tokens',
      description: 'Output includes reasoning.',
      kind: 'timeseries',
      stacked: true,
      width: 12,
      height: 8,
      empty: NO_USAGE,
      columns: [TIME, column('cached_input', 'count'), column('other_input', 'count'), column('output', 'count')],
      sql: `SELECT ${step('run_start_time')} AS time,
  sum(cache_read_tokens) AS cached_input,
  sum(input_tokens) - ifNull(cached_input, 0) AS other_input,
  sum(output_tokens) AS output
FROM model_spend
WHERE ${CALLS}
GROUP BY time
ORDER BY time`,
    },
    {
      id: 'dearest',
      title: 'Dearest runs',
      description: 'The 50 dearest, each with its whole cost.',
      kind: 'table',
      width: 24,
      height: 9,
      empty: NO_USAGE,
      columns: [TIME, filterColumn('run_name', 'cost'), ...USAGE, column('model_calls', 'count'), ...RUN_LINK],
      sql: `SELECT start_time AS time, name AS run_name, cost_usd, input_tokens, output_tokens, model_calls, run_id, tenant
FROM run_totals
WHERE cost_usd IS NOT NULL AND ${RUNS}
ORDER BY cost_usd DESC
LIMIT 50`,
    },
    usageBy(filterColumn('tenant', 'cost'), 'The 50 dearest.'),
    usageBy(
      column('session_id', 'text', { label: 'Session' }),
      'The 50 dearest. A row with no name is all runs outside a session.',
    ),
    {
      id: 'unpriced',
      title: 'Unpriced calls',
      description: 'They used tokens, and are missing from every cost. Give their prices with the `prices` setting.',
      kind: 'table',
      width: 12,
      height: 7,
      empty: 'Every call in this range that used tokens has a price.',
      columns: [filterColumn('model', 'cost'), column('provider'), column('calls', 'count'), ...USAGE.slice(1)],
      sql: `SELECT ${nameOrNull('c.model')} AS model, provider, sum(c.calls) AS calls,
  sum(c.input_tokens) AS input_tokens, sum(c.output_tokens) AS output_tokens
FROM model_calls AS c
WHERE ${UNPRICED} AND ${CALLS}
GROUP BY c.model, provider
ORDER BY calls DESC, c.model
LIMIT 50`,
    },
    {
      id: 'compression',
      title: 'Compression savings',
      description: "What SwarmKit cut from tools' results before a model read them.",
      kind: 'table',
      width: 12,
      height: 7,
      empty: '`swarmkit serve` sends these when context compression is on. They name no run, version, agent or model.',
      columns: [column('tool'), column('backend'), column('characters_saved', 'count'), column('size_after', 'ratio')],
      sql: `SELECT attributes['tool_name'] AS tool, attributes['backend'] AS backend,
  sumIf(value, name != '${COMPRESSION_RATIO}') AS characters_saved,
  ${share(`sumIf(value, name = '${COMPRESSION_RATIO}')`, 'sum(count)')} AS size_after
FROM metrics
WHERE ${points(['swarmkit.compression.bytes_saved.total', COMPRESSION_RATIO])}
GROUP BY tool, backend
HAVING characters_saved > 0
ORDER BY characters_saved DESC, tool
LIMIT 50`,
    },
  ],
};
