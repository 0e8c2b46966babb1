import { AttributeKey } from '../model/attributes.js';
import type { TraceRecord } from '../model/record.js';
import type { RecordsOf } from '../model/run.js';
import type { Step } from '../model/step.js';
import { readStep, RECORD_SELECT, RecordReader, STEP_SELECT } from './columns/record-reader.js';
import { rowColumns } from './columns/spooled-columns.js';
import { hexSet, type Database, type Params } from './database.js';
import { unexpired } from './rows/expiry.js';
import { RowReader } from './rows/row-reader.js';
import type { TraceGroup } from './trace-groups.js';

/** The steps of these groups, by trace id. A record that was sent twice may be there twice. */
export async function readSteps(
  database: Database,
  tenant: string,
  groups: TraceGroup[],
): Promise<Map<string, Step[]>> {
  const traceIds = groups.flatMap((group) => group.traceIds);
  const { where, params } = locate(tenant, groups, traceIds);
  const row = new RowReader(await database.rowBinary(`SELECT ${STEP_SELECT} FROM records WHERE ${where}`, params));
  const byTrace = new Map(traceIds.map((id): [string, Step[]] => [id, []]));
  for (const columns = rowColumns(row); !row.done;) {
    const step = readStep(columns);
    byTrace.get(step.traceId)?.push(step);
  }
  return byTrace;
}

/** Reads the whole records behind some steps of these groups, or behind all of them. */
export async function readRecords(
  database: Database,
  tenant: string,
  groups: TraceGroup[],
  steps?: Step[],
): Promise<RecordsOf> {
  if (steps?.length === 0) return () => [];
  const wanted = steps?.flatMap(withMerged);
  const traceIds = new Set(wanted?.map((step) => step.traceId) ?? groups.flatMap((group) => group.traceIds));
  const { where, params } = locate(tenant, groups, traceIds);
  const only = wanted ? `AND span_id IN ${hexSet(wanted.map((step) => step.spanId))}` : '';
  const query = `SELECT ${RECORD_SELECT} FROM records WHERE ${where} ${only}`;
  const row = new RowReader(await database.rowBinary(query, params));
  const reader = new RecordReader(rowColumns(row));

  AttributeKey.forgetIfMany();
  const found = new Map<string, { record: TraceRecord; revision: number }>();
  while (!row.done) {
    const record = reader.record();
    const { revision } = reader;
    const key = record.traceId + record.spanId;
    if (revision > (found.get(key)?.revision ?? -1)) found.set(key, { record, revision });
  }
  return (step) => withMerged(step).flatMap(({ traceId, spanId }) => found.get(traceId + spanId)?.record ?? []);
}

export function withMerged(step: Step): Step[] {
  return step.merged ? [step, ...step.merged] : [step];
}

/** The hours narrow the primary key. The arrival skips the older parts of those hours, where these traces cannot be. */
function locate(tenant: string, groups: TraceGroup[], traceIds: Iterable<string>): { where: string; params: Params } {
  const hours = new Set(groups.flatMap((group) => group.hoursMs));
  const where = `
    tenant = {tenant:String}
    AND toStartOfHour(start_time) IN (${[...hours].map((ms) => ms / 1000).join(', ')})
    AND arrival >= {since:UInt64}
    AND trace_id IN ${hexSet(traceIds)}
    AND ${unexpired()}`;
  const since = groups.reduce((first, group) => Math.min(first, group.firstArrival), Infinity);
  return { where, params: { tenant, since } };
}
