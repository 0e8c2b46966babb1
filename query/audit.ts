import { AUDIT_KINDS, AUDIT_VERDICTS, type AuditEntry, type AuditFilters } from '../model/api/audit.js';
import type { Page, Paging } from '../model/api/filters.js';
import { Conditions, inFilteredRuns } from './conditions.js';
import type { Reader } from './reader.js';
import { inMs, known, pageOf, parseCursor } from './rows.js';

const RUN = 'tenant, run_id, run_name, service, environment, session_id, user_id, span_id, time, agent';

const DECISIONS = `
  SELECT ${RUN}, kind, policy, scope, tool, verdict, reason, decided_by, wait_ms,
    NULL AS distance, NULL AS score, NULL AS threshold
  FROM decisions`;

const DRIFT_CHECKS = `
  SELECT ${RUN}, 'drift' AS kind, '' AS policy, level AS scope, '' AS tool,
    if(drifted, 'drifted', 'on_goal') AS verdict,
    concat(if(score IS NULL, 'distance ', 'score '), toString(round(ifNull(score, distance), 2)),
      ifNull(concat(', threshold ', toString(round(threshold, 2))), '')) AS reason,
    source AS decided_by, NULL AS wait_ms, distance, score, threshold
  FROM drift`;

const SEARCHED = ['policy', 'scope', 'tool', 'reason', 'decided_by', 'agent', 'run_name', 'run_id'];

/** Decisions and drift checks, newest first. */
export async function listAudit(
  reader: Reader,
  filters: AuditFilters,
  { limit, cursor }: Paging,
): Promise<Page<AuditEntry>> {
  const { since, until, agent, text, kind, verdict, tenant, ...ofRuns } = filters;
  // By the decision's own time: an approval can come weeks after its run began.
  const where = inFilteredRuns(new Conditions(reader, tenant), reader, ofRuns)
    .period('time', { since, until })
    .equal('agent', agent)
    .anyOf('kind', kind, AUDIT_KINDS)
    .anyOf('verdict', verdict, AUDIT_VERDICTS);
  if (text !== undefined) where.add(where.contains(SEARCHED, text));

  // Two decisions can be alike in every column, so the cursor counts how many at its time were given already.
  const [fromMs, given] = cursor === undefined ? [] : parseCursor(cursor, 2);
  const skipped = Math.max(0, Number(given) | 0);
  if (fromMs !== undefined) where.add(`time <= ${where.time(fromMs)}`);
  const source = kind === undefined || kind.includes('drift') ? `${DECISIONS}\n  UNION ALL${DRIFT_CHECKS}` : DECISIONS;
  const rows = await reader.database.rows<AuditEntry>(
    `SELECT ${inMs('time')} AS timeMs, tenant, run_id AS runId, run_name AS runName, service, environment,
      session_id AS sessionId, user_id AS userId, span_id AS spanId, agent, kind, policy, scope, tool, verdict, reason,
      decided_by AS decidedBy, wait_ms AS waitMs, distance, score, threshold
    FROM (${source})
    WHERE ${where.sql}
    ORDER BY time DESC, tenant, run_id, span_id, kind, policy, scope, tool, verdict, reason, decided_by, wait_ms, distance
    LIMIT ${limit + 1} OFFSET ${skipped}`,
    where.params,
  );
  return pageOf(rows.map(known), limit, (last, items) => {
    const atThatTime = items.filter(({ timeMs }) => timeMs === last.timeMs).length;
    return [last.timeMs, String(atThatTime + (last.timeMs === fromMs ? skipped : 0))];
  });
}
