// Finds the rows that belong to a run, a session, a user or a tenant.
import { createHash } from 'node:crypto';
import type { Erasure, ForgetRequest } from '../../model/erasure.js';
import { Refusal } from '../../model/errors.js';
import { keysFor, type ProcessorOptions } from '../../processors/options.js';
import { pseudonym } from '../../processors/redaction/pseudonym.js';
import { idsOfRun } from '../../query/load-run.js';
import type { Reader } from '../../query/reader.js';
import { resolveRun } from '../../query/resolve-run.js';
import { hexSet, LONG_QUERY, textSet, type Database } from '../../storage/database.js';
import { TENANT_TABLES, type Doomed } from '../../storage/erase.js';
import { attributeMap } from '../../storage/schema/view.js';
import { TRACE_IDS } from '../../storage/schema/views/runs.js';
import { findTraceGroups } from '../../storage/trace-groups.js';

export interface Subject extends Pick<Erasure, 'kind' | 'id' | 'tenant'> {
  doomed: Doomed;
  /** The condition on the runs that are its own. */
  ownRuns: string;
  /** Unset for a whole tenant. */
  runIds?: Set<string>;
}

const FACTS = { run: 'runId', session: 'sessionId', user: 'userId' } as const;
const RESOURCE = "JSONExtract(toString(emitter), 'resource', 'Map(String, String)')";
const NO_TRACE = "trace_id = toFixedString('', 32)";

export async function findSubject(reader: Reader, request: ForgetRequest, options: ProcessorOptions): Promise<Subject> {
  const { database } = reader;
  const { kind } = request;
  if (kind === 'tenant') {
    const doomed = Object.fromEntries(TENANT_TABLES.map((table) => [table, '1']));
    return { kind, id: request.id, tenant: request.id, doomed, ownRuns: '1' };
  }
  const run = kind === 'run' ? await resolveRun(reader, request.id, request.tenant) : undefined;
  const id = run?.runId ?? request.id;
  // ClickHouse keeps the text of a deletion on disk, so the id goes into it only as a hash.
  const hashes = [id, pseudonym(id)].map((text) => `unhex('${createHash('sha256').update(text).digest('hex')}')`);
  const is = (expression: string): string => `SHA256(${expression}) IN (${hashes.join(', ')})`;
  const keys = textSet(keysFor(options, FACTS[kind]));
  const namedIn = (map: string): string => `mapExists((key, value) -> key IN ${keys} AND ${is('value')}, ${map})`;
  const ownRuns = is(`${kind}_id`);
  const ownRecords = `${namedIn(attributeMap('shape', 'plain', 'text', 'common_text'))} OR ${namedIn(RESOURCE)}`;
  const ownPoints = `${namedIn('attributes')} OR ${namedIn(RESOURCE)}`;

  const found = run
    ? { tenant: run.tenant, ...idsOfRun(id) }
    : await findTraces(database, request, { ownRuns, ownRecords, ownPoints });
  const { tenant } = found;
  const traceIds = (await findTraceGroups(database, tenant, found)).flatMap((group) => group.traceIds);
  const traces = hexSet(new Set([...traceIds, ...found.traceIds]));
  const links = `if(is_run, linked, id) IN ${traces}`;
  const linked = await database.rows<{ id: string }>(
    `SELECT DISTINCT id FROM links WHERE tenant = {tenant:String} AND ${links}`,
    { tenant },
    LONG_QUERY,
  );
  const runIds = new Set([...found.runIds, ...linked.map((row) => row.id)]);
  const runs = `run_id IN ${textSet(runIds)} AND run_id != ''`;
  const inTraces = `trace_id IN ${traces} AND NOT ${NO_TRACE}`;
  const doomed: Doomed = {
    records: run ? inTraces : `${inTraces} OR (${NO_TRACE} AND (${ownRecords}))`,
    metric_points: ownPoints,
    run_rows: runs,
    run_drift: runs,
    links,
  };
  return { kind, id, tenant, doomed, ownRuns, runIds };
}

/** A user or a session may be named by a run, by a record that is in no run, or by a metric point. */
async function findTraces(
  database: Database,
  { kind, tenant }: ForgetRequest,
  { ownRuns, ownRecords, ownPoints }: Record<string, string>,
): Promise<{ tenant: string; traceIds: string[]; runIds: string[] }> {
  const inTenant = tenant === undefined ? '1' : 'tenant = {tenant:String}';
  const rows = await database.rows<{ tenant: string; traceId: string; runId: string }>(
    `SELECT tenant, arrayJoin(${TRACE_IDS}) AS traceId, run_id AS runId
    FROM run_rows AS t
    WHERE ${inTenant} AND ${ownRuns} AND NOT superseded
    UNION DISTINCT
    SELECT tenant, CAST(trace_id, 'String'), '' FROM records WHERE ${inTenant} AND (${ownRecords})
    UNION DISTINCT
    SELECT tenant, '', '' FROM metric_points WHERE ${inTenant} AND (${ownPoints})`,
    { tenant: tenant ?? '' },
  );
  const tenants = [...new Set(rows.map((row) => row.tenant))].sort();
  if (tenants.length === 0) throw new Refusal('not-found', `Nothing is stored for that ${kind}.`);
  if (tenants.length > 1)
    throw new Refusal('bad-request', `That ${kind} is in the tenants ${tenants.join(', ')}. Name one with --tenant.`);
  const distinct = (ids: string[]): string[] => [...new Set(ids)].filter(Boolean);
  return {
    tenant: tenants[0],
    traceIds: distinct(rows.map((row) => row.traceId)),
    runIds: distinct(rows.map((row) => row.runId)),
  };
}
