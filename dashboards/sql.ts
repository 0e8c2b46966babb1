// A panel's query is ClickHouse SQL with parameters. The API binds them, and for Grafana they become macros.
import { FILTERS, type FilterName } from '../model/dashboard.js';

export const FROM = 'fromUnixTimestamp64Milli({from:Int64})';
export const TO = 'fromUnixTimestamp64Milli({to:Int64})';
/** In seconds. */
export const STEP = '{step:UInt32}';

function value(variable: string): string {
  return `{${variable}:String}`;
}

/** A condition that holds only while its variable is set. Otherwise it is cut out, so its columns are not read. */
export function when(variable: string, condition: string): string {
  return `/*if ${variable}*/${condition}/*end*/`;
}

export function replaceConditions(sql: string, replace: (variable: string, condition: string) => string): string {
  return sql.replace(/\/\*if (\w+)\*\/(.*?)\/\*end\*\//gs, (_, variable, condition) => replace(variable, condition));
}

export function inRange(time: string): string {
  return `${time} >= ${FROM} AND ${time} <= ${TO}`;
}

export function step(time: string): string {
  return `toStartOfInterval(toDateTime(${time}), toIntervalSecond(${STEP}))`;
}

export function equals(filter: string, column = filter): string {
  return `${column} = ${value(filter)}`;
}

/** The range, and a condition for each filter: by default, that the column of its name equals it. */
export function matching(time: string, conditions: Partial<Record<FilterName, string>> = {}): string {
  const filters = FILTERS.map((filter) => when(filter, conditions[filter] ?? equals(filter)));
  return [inRange(time), ...filters].join('\n  AND ');
}

const USED_MODEL = `(tenant, run_id) IN (
    SELECT tenant, run_id FROM model_spend WHERE ${inRange('run_start_time')} AND ${equals('model')})`;

// The range selects runs by their start, which is what the tables are sorted by.

/** For `runs` and `run_totals`. */
export const RUNS = matching('start_time', {
  run_name: equals('run_name', 'name'),
  agent: `has(agents, ${value('agent')})`,
  model: USED_MODEL,
});
/** For the views of model calls. */
export const CALLS = matching('run_start_time');
/** For the other views of a run's parts. */
export const PARTS = matching('run_start_time', { model: USED_MODEL });

/** NULL where there is nothing to divide by. */
export function share(part: string, whole = 'count()'): string {
  return `${part} / nullIf(${whole}, 0)`;
}

/** Exact, so that a figure is the same on every refresh. Percentiles of one column share one pass. */
export function percentile(level: 50 | 95 | 99, column: string, condition?: string): string {
  const [name, values] = condition ? ['quantilesExactIf', `${column}, ${condition}`] : ['quantilesExact', column];
  return `${name}(0.5, 0.95, 0.99)(${values})[${[50, 95, 99].indexOf(level) + 1}]`;
}

export function named(column: string): string {
  return `if(${column} = '', '(none)', ${column})`;
}

/** NULL for no name. It drops the dictionary, so that the result is a plain Nullable(String) to every driver. */
export function nameOrNull(column: string): string {
  return `nullIf(CAST(${column} AS String), '')`;
}

const MOST_SERIES = 10;

/** Keeps the largest series of a query for `time`, `series` and `amount`, and adds up the rest as one. */
export function largestSeries(query: string, as: string): string {
  return `SELECT time, if(place <= ${MOST_SERIES}, ${named('label')}, '(others)') AS series, sum(amount) AS ${as}
FROM (
  SELECT *, dense_rank() OVER (ORDER BY total DESC, label) AS place
  FROM (
    SELECT time, series AS label, amount, sum(amount) OVER (PARTITION BY series) AS total
    FROM (${query})))
GROUP BY time, series
ORDER BY time, series`;
}
