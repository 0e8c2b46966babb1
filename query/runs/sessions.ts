import type { Page, Paging, RunFilters } from '../../model/api/filters.js';
import type { SessionDetail, SessionSummary, ToolUsage } from '../../model/api/runs.js';
import { Refusal } from '../../model/errors.js';
import type { Usage } from '../../model/run.js';
import { textSet } from '../../storage/database.js';
import { Conditions, filteredRuns, inFilteredRuns } from '../conditions.js';
import type { Reader } from '../reader.js';
import { inMs, known, nestUsage, pageOf, parseCursor, selectUsage } from '../rows.js';
import { listRuns } from './list.js';

type SessionRef = Pick<SessionSummary, 'tenant' | 'sessionId'>;
type Totals = Omit<SessionSummary, 'usage' | 'tools' | 'steps' | 'modelCalls' | 'unpricedCalls'>;

/** The sessions of the runs that pass the filters, the one with the latest run first. */
export async function listSessions(
  reader: Reader,
  filters: RunFilters,
  { limit, cursor }: Paging,
): Promise<Page<SessionSummary>> {
  const { view, where } = filteredRuns(reader, filters);
  let having = 'true';
  if (cursor !== undefined) {
    const [lastMs, tenant, session] = parseCursor(cursor, 3);
    having = `(max(start_time), tenant, session_id) < (${where.time(lastMs)}, ${where.param(tenant)}, ${where.param(session)})`;
  }
  const rows = await reader.database.rows<Totals>(
    `SELECT tenant, session_id AS sessionId, max(user_id) AS userId,
      argMax(r.name, (start_time, run_id)) AS name, argMax(r.outcome, (start_time, run_id)) AS outcome,
      ${inMs('min(start_time)')} AS startMs, ${inMs('max(start_time)')} AS lastMs, sum(duration_ms) AS durationMs,
      toFloat64(count()) AS runs, toFloat64(sum(tool_calls)) AS toolCalls, toFloat64(sum(r.issues)) AS issues
    FROM (SELECT * FROM ${view} WHERE ${where.sql} AND session_id != '') AS r
    GROUP BY tenant, session_id
    HAVING ${having}
    ORDER BY lastMs DESC, tenant DESC, session_id DESC
    LIMIT ${limit + 1}`,
    where.params,
  );
  const { items, next } = pageOf(rows, limit, (last) => [last.lastMs, last.tenant, last.sessionId]);
  return { items: items.length > 0 ? await withCalls(reader, filters, items) : [], next };
}

/** Usage comes from `model_calls`, where a call that two runs report counts once. */
async function withCalls(reader: Reader, filters: RunFilters, sessions: Totals[]): Promise<SessionSummary[]> {
  const where = inFilteredRuns(new Conditions(reader), reader, filters);
  where.add(`run_start_time >= ${where.time(Math.min(...sessions.map(({ startMs }) => startMs)) - 1)}`);
  where.add(`session_id IN ${textSet(sessions.map(({ sessionId }) => sessionId))}`);
  const [usages, tools] = await Promise.all([
    reader.database.rows<SessionRef & Usage & Pick<SessionSummary, 'modelCalls' | 'unpricedCalls'>>(
      `SELECT tenant, session_id AS sessionId, toFloat64(sum(calls)) AS modelCalls, ${selectUsage('sum')},
        toFloat64(countIf(cost_usd IS NULL AND ifNull(input_tokens, 0) + ifNull(output_tokens, 0) > 0)) AS unpricedCalls
      FROM model_calls
      WHERE ${where.sql}
      GROUP BY tenant, session_id`,
      where.params,
    ),
    reader.database.rows<SessionRef & ToolUsage>(
      `SELECT tenant, session_id AS sessionId, tool, toFloat64(count()) AS calls,
        toFloat64(countIf(c.failed)) AS failed, sum(duration_ms) AS durationMs
      FROM tool_calls AS c
      WHERE ${where.sql}
      GROUP BY tenant, session_id, tool
      ORDER BY calls DESC, tool`,
      where.params,
    ),
  ]);

  const keyOf = ({ tenant, sessionId }: SessionRef): string => `${tenant}\0${sessionId}`;
  const usageOf = new Map(usages.map((row) => [keyOf(row), nestUsage(known(row))]));
  const toolsOf = new Map(sessions.map((session): [string, ToolUsage[]] => [keyOf(session), []]));
  for (const { tenant, sessionId, ...tool } of tools) toolsOf.get(keyOf({ tenant, sessionId }))?.push(tool);
  return sessions.map((session) => {
    const calls = usageOf.get(keyOf(session)) ?? { modelCalls: 0, unpricedCalls: 0, usage: {} };
    const steps = calls.modelCalls + session.toolCalls;
    return { ...known(session), ...calls, steps, tools: toolsOf.get(keyOf(session)) ?? [] };
  });
}

export async function readSession(
  reader: Reader,
  sessionId: string,
  tenant: string | undefined,
  paging: Paging,
): Promise<SessionDetail> {
  const { items } = await listSessions(reader, { session: sessionId, tenant }, { limit: 2 });
  if (items.length === 0) throw new Refusal('not-found', `There is no session "${sessionId}".`);
  if (items.length > 1)
    throw new Refusal('bad-request', `Several tenants have a session "${sessionId}". Name the tenant.`);
  const [session] = items;
  return { session, turns: await listRuns(reader, { session: sessionId, tenant: session.tenant }, paging, 'oldest') };
}
