import type { FilterChoices, Page, Paging, RunFilters } from '../../model/api/filters.js';
import type { RunCounts, RunDrift, RunRef, RunSummary } from '../../model/api/runs.js';
import type { Usage } from '../../model/run.js';
import { textSet } from '../../storage/database.js';
import { Conditions, filteredRuns } from '../conditions.js';
import type { Reader } from '../reader.js';
import { inMs, known, nestUsage, pageOf, parseCursor, selectUsage } from '../rows.js';

type RunPlace = RunRef & { startMs: number };

const TEXT_IN_LIST = 300;
const MOST_CHOICES = 500;

/** It sorts the keys alone, and reads the wide columns and the drift of one page only. */
export async function listRuns(
  reader: Reader,
  filters: RunFilters,
  { limit, cursor }: Paging,
  order: 'newest' | 'oldest' = 'newest',
): Promise<Page<RunSummary>> {
  const { view, where } = filteredRuns(reader, filters);
  const [beyond, direction] = order === 'newest' ? ['<', 'DESC'] : ['>', 'ASC'];
  if (cursor !== undefined) {
    const [startMs, tenant, runId] = parseCursor(cursor, 3);
    const time = where.time(startMs);
    where.add(`start_time ${beyond}= ${time}`);
    where.add(`(start_time, tenant, run_id) ${beyond} (${time}, ${where.param(tenant)}, ${where.param(runId)})`);
  }
  const places = await reader.database.rows<RunPlace>(
    `SELECT tenant, run_id AS runId, ${inMs('start_time')} AS startMs
    FROM ${view}
    WHERE ${where.sql}
    ORDER BY start_time ${direction}, tenant ${direction}, run_id ${direction}
    LIMIT ${limit + 1}`,
    where.params,
  );
  const { items, next } = pageOf(places, limit, (last) => [last.startMs, last.tenant, last.runId]);
  return { items: await readSummaries(reader, items), next };
}

/** The stored rows of these runs, in the same order. One that has no row at that start is left out. */
export async function readSummaries(reader: Reader, places: RunPlace[]): Promise<RunSummary[]> {
  if (places.length === 0) return [];
  const starts = places.map(({ startMs }) => startMs);
  const where = new Conditions(reader);
  where.add(`start_time BETWEEN ${where.time(Math.min(...starts) - 1)} AND ${where.time(Math.max(...starts) + 1)}`);
  where.add(`run_id IN ${textSet(places.map(({ runId }) => runId))}`);
  const cut = (column: string): string =>
    `if(lengthUTF8(r.${column}) > ${TEXT_IN_LIST}, leftUTF8(r.${column}, ${TEXT_IN_LIST - 1}) || '…', r.${column})`;
  const rows = await reader.database.rows<Omit<RunSummary, 'usage' | 'drift'> & Usage & RunDrift>(
    `SELECT tenant, run_id AS runId, trace_id AS traceId, name, service, environment, version, source,
      session_id AS sessionId, user_id AS userId, outcome, outcome_reason AS outcomeReason,
      ${inMs('start_time')} AS startMs, duration_ms AS durationMs, span_count AS spanCount, agents,
      model_calls AS modelCalls, tool_calls AS toolCalls, unpriced_calls AS unpricedCalls, ${selectUsage()},
      issues, toUInt32(r.findings) AS findings, ${cut('goal')} AS goal, ${cut('answer')} AS answer,
      drift_state AS state, drift_score AS score, drift_distance AS distance, drifted
    FROM runs AS r
    WHERE ${where.sql}`,
    where.params,
  );
  const keyOf = ({ tenant, runId }: RunRef): string => `${tenant}\0${runId}`;
  const found = new Map(rows.map((row) => [keyOf(row), known(row)]));
  return places.flatMap((place) => {
    const row = found.get(keyOf(place));
    if (!row) return [];
    const { state, score, distance, drifted, ...rest } = row;
    return { ...nestUsage(rest), drift: { state, score, distance, drifted } };
  });
}

export async function countRuns(reader: Reader, filters: RunFilters): Promise<RunCounts> {
  const { where } = filteredRuns(reader, filters);
  const [counts] = await reader.database.rows<RunCounts>(
    `SELECT toFloat64(count()) AS runs,
      toFloat64(countIf(r.drifted)) AS withDrift,
      toFloat64(countIf(drift_state = 'pending')) AS pending,
      toFloat64(countIf(issues > 0)) AS withIssues,
      toFloat64(countIf(findings > 0)) AS withFindings,
      toFloat64(countIf(outcome = 'error')) AS failed
    FROM runs AS r
    WHERE ${where.sql}`,
    where.params,
  );
  return counts;
}

export async function filterChoices(reader: Reader, filters: RunFilters): Promise<FilterChoices> {
  const { view, where } = filteredRuns(reader, filters);
  const rows = await reader.database.rows<{ filter: keyof FilterChoices; value: string }>(
    `SELECT choice.1 AS filter, choice.2 AS value
    FROM ${view}
    ARRAY JOIN arrayConcat(
      [('environment', environment), ('service', service), ('name', name), ('tenant', tenant)],
      arrayMap(agent -> ('agent', agent), agents)) AS choice
    WHERE ${where.sql} AND value != ''
    GROUP BY filter, value
    ORDER BY count() DESC, value
    LIMIT ${MOST_CHOICES} BY filter`,
    where.params,
  );
  const choices: FilterChoices = { environment: [], service: [], name: [], agent: [], tenant: [] };
  for (const { filter, value } of rows) choices[filter].push(value);
  return choices;
}
