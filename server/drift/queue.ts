// The queue is a query: the runs whose latest analysis has no score. So no crash can lose any of it.
import type { Database } from '../../storage/database.js';
import { SAME_ANALYSIS, TRACE_ID } from '../../storage/schema/views/runs.js';

/** A run to score. Times and `analysis` are as ClickHouse prints them, and go back unchanged. */
export interface QueuedRun {
  tenant: string;
  runId: string;
  traceId: string;
  startUs: string;
  analysis: string;
  expires: number;
  textExpires: number;
  service: string;
  name: string;
  imported: boolean;
  running: boolean;
  spans: number;
}

export interface PendingRun extends QueuedRun {
  analysedMs: number;
  /** Of the whole queue. */
  waiting: number;
  oldestMs: number;
  /** It is another collector's to score, for now. */
  foreign: boolean;
}

export interface PendingFilter {
  /** No run that was analysed before this time is pending. It keeps the query off old data. */
  sinceMs: number;
  /** Runs that were analysed up to this time come first, for a flush. */
  urgentMs: number;
  /** Run ids that come last, because they keep failing. */
  failing: string[];
  collector: number;
  limit: number;
}

/** A collector that has left a run unscored for this long may be gone. */
const ORPHAN_MINUTES = 10;

const COLUMNS = `
  t.tenant AS tenant, t.run_id AS runId, ${TRACE_ID} AS traceId,
  toString(toUnixTimestamp64Micro(t.start_time)) AS startUs,
  toString(t.analysis) AS analysis, toUInt32(t.expires) AS expires, toUInt32(t.text_expires) AS textExpires,
  t.service AS service, t.name AS name, t.imported AS imported, toBool(t.outcome = 'running') AS running,
  t.span_count AS spans`;

const RECENT_HOURS = `
  (tenant, toStartOfHour(start_time)) IN (
    SELECT tenant, toStartOfHour(start_time) FROM run_rows
    WHERE analysed_at >= fromUnixTimestamp64Milli({sinceMs:Int64}) AND scorable)`;

/** Live runs before imported ones, and the newest first. */
export function pendingRuns(database: Database, filter: PendingFilter): Promise<PendingRun[]> {
  const query = `
    SELECT ${COLUMNS},
      toFloat64(toUnixTimestamp64Milli(t.analysed_at)) AS analysedMs,
      toUInt32(count() OVER ()) AS waiting,
      min(analysedMs) OVER () AS oldestMs,
      toBool(t.collector != {collector:UInt32} AND t.analysed_at > now() - INTERVAL ${ORPHAN_MINUTES} MINUTE) AS foreign
    FROM (SELECT * FROM run_rows FINAL WHERE ${RECENT_HOURS} AND scorable AND NOT superseded) AS t
    LEFT ANTI JOIN (SELECT tenant, start_time, run_id, analysis FROM run_drift WHERE ${RECENT_HOURS}) AS d
      ON ${SAME_ANALYSIS}
    ORDER BY analysedMs <= {urgentMs:Float64} DESC, has({failing:Array(String)}, runId), foreign,
      t.collector != {collector:UInt32}, t.imported, t.start_time DESC
    LIMIT {limit:UInt32}`;
  return database.rows<PendingRun>(query, { ...filter });
}

export interface HistoryPage {
  /** All tenants when unset. */
  tenant?: string;
  sinceMs: number;
  /** The last run of the page before: its start, tenant and id. */
  after?: [startUs: string, tenant: string, runId: string];
  limit: number;
}

/** Scored runs that still have their text, newest first, each with the number that is left from the page's start. */
export function scoredRuns(database: Database, page: HistoryPage): Promise<(QueuedRun & { left: number })[]> {
  const [startUs, afterTenant, afterRun] = page.after ?? ['9000000000000000', '', ''];
  const inRange = `
    start_time BETWEEN fromUnixTimestamp64Milli({sinceMs:Int64}) AND fromUnixTimestamp64Micro({startUs:Int64})
    ${page.tenant === undefined ? '' : 'AND tenant = {tenant:String}'}`;
  const query = `
    SELECT ${COLUMNS}, toUInt32(count() OVER ()) AS left
    FROM (SELECT * FROM run_rows FINAL WHERE ${inRange} AND scorable AND NOT superseded AND text_expires > now()) AS t
    LEFT SEMI JOIN (SELECT tenant, start_time, run_id, analysis FROM run_drift WHERE ${inRange}) AS d ON ${SAME_ANALYSIS}
    WHERE (toUnixTimestamp64Micro(t.start_time), t.tenant, t.run_id) < ({startUs:Int64}, {afterTenant:String}, {afterRun:String})
    ORDER BY t.start_time DESC, t.tenant DESC, t.run_id DESC
    LIMIT {limit:UInt32}`;
  const { tenant = '', sinceMs, limit } = page;
  return database.rows(query, { tenant, sinceMs, limit, startUs, afterTenant, afterRun });
}

/** ClickHouse's clock, which stamps each analysis. */
export async function storageTimeMs(database: Database): Promise<number> {
  const [{ ms }] = await database.rows<{ ms: number }>('SELECT toFloat64(toUnixTimestamp64Milli(now64(3))) AS ms');
  return ms;
}
