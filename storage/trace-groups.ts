import { hexSet, textSet, type Database } from './database.js';
import { LINK_COLUMNS, readLinkRows, type Link } from './rows/link-row.js';

/** Traces that are joined by run ids, and so are analysed together, with where their records are. */
export interface TraceGroup {
  traceIds: string[];
  hoursMs: number[];
  firstArrival: number;
  records: number;
  active: boolean;
}

/** Follows links from these traces and run ids until nothing new turns up. */
export async function findTraceGroups(
  database: Database,
  tenant: string,
  start: { traceIds?: Iterable<string>; runIds?: Iterable<string> },
): Promise<TraceGroup[]> {
  const byTrace = new Map<string, Link[]>();
  const tracesOfRun = new Map<string, string[]>();
  let traceIds = [...(start.traceIds ?? [])];
  let runIds = [...(start.runIds ?? [])];
  for (const id of traceIds) byTrace.set(id, []);
  for (const id of runIds) tracesOfRun.set(id, []);

  while (traceIds.length + runIds.length > 0) {
    const [traceLinks, runLinks] = await Promise.all([
      traceIds.length > 0 ? readLinks(database, tenant, false, hexSet(traceIds)) : [],
      runIds.length > 0 ? readLinks(database, tenant, true, textSet(runIds)) : [],
    ]);
    [traceIds, runIds] = [[], []];
    for (const link of traceLinks) byTrace.get(link.traceId)?.push(link);
    for (const { traceId, runId } of [...traceLinks, ...runLinks]) {
      if (!runId) continue;
      enqueueIfNew(byTrace, traceIds, traceId);
      enqueueIfNew(tracesOfRun, runIds, runId);
      tracesOfRun.get(runId)?.push(traceId);
    }
  }

  const groups: TraceGroup[] = [];
  for (const traceId of byTrace.keys()) {
    const group = takeGroup(traceId, byTrace, tracesOfRun);
    if (group.traceIds.length > 0) groups.push(group);
  }
  return groups;
}

function enqueueIfNew<T>(known: Map<string, T[]>, queue: string[], id: string): void {
  if (known.has(id)) return;
  known.set(id, []);
  queue.push(id);
}

/** Takes everything that is connected to one trace out of the two maps. */
function takeGroup(first: string, byTrace: Map<string, Link[]>, tracesOfRun: Map<string, string[]>): TraceGroup {
  const group: TraceGroup = { traceIds: [], hoursMs: [], firstArrival: Infinity, records: 0, active: false };
  const queue = [first];
  for (const traceId of queue) {
    const links = byTrace.get(traceId);
    byTrace.delete(traceId);
    if (!links?.length) continue;
    group.traceIds.push(traceId);
    for (const link of links) {
      if (group.hoursMs.at(-1) !== link.hourMs) group.hoursMs.push(link.hourMs);
      group.firstArrival = Math.min(group.firstArrival, link.firstArrival);
      group.records += link.records;
      group.active ||= link.active;
      if (!link.runId) continue;
      for (const joined of tracesOfRun.get(link.runId) ?? []) queue.push(joined);
      tracesOfRun.delete(link.runId);
    }
  }
  return group;
}

async function readLinks(database: Database, tenant: string, isRun: boolean, ids: string): Promise<Link[]> {
  const query = `
    SELECT ${LINK_COLUMNS.join(', ')}
    FROM links
    WHERE tenant = {tenant:String} AND is_run = {isRun:Bool} AND id IN ${ids}
    LIMIT 1 BY id, linked, hour, first_arrival, collector`;
  return readLinkRows(await database.rowBinary(query, { tenant, isRun }));
}
