import { createHash } from 'node:crypto';
import type { Erasure, ErasureRecord, ForgetRequest } from '../../model/erasure.js';
import { Refusal } from '../../model/errors.js';
import { logAction } from '../../storage/admin-log.js';
import { LONG_QUERY, type Database } from '../../storage/database.js';
import { countDoomed, erase, waitForRemoval } from '../../storage/erase.js';
import { withPatience } from '../../storage/mutation.js';
import type { Collector } from '../collector.js';
import { findSubject, type Subject } from './subject.js';

const SAMPLE_RUNS = 10;
const MOST_BYSTANDERS = 100;

/** Says what belongs to a subject, and with `by`, who asked for that, erases it. */
export async function forget(collector: Collector, request: ForgetRequest, by?: string): Promise<Erasure> {
  // The spool's files are deleted once their records are stored, so this is what takes the subject out of them.
  await collector.pipeline.flush();
  if (by !== undefined && collector.spool.setAside.files.length > 0) {
    throw new Refusal(
      'bad-request',
      'Records that are set aside could hold some of this. Retry or discard them first, with `spanwake set-aside`.',
    );
  }
  return withPatience(collector.storage.database.connection, async (database) => {
    const subject = await findSubject({ ...collector.reader(), database }, request, collector.settings);
    const erasure = await measure(database, subject);
    const { kind, id, tenant, runs, records, points } = erasure;
    if (runs + records + points === 0) throw new Refusal('not-found', `Nothing is stored for that ${kind}.`);
    if (by === undefined) return erasure;

    await erase(database, tenant, subject.doomed);
    // An analysis or a score that was under way may have written its row since.
    await collector.pipeline.flush();
    await collector.drift.forget(tenant, subject.runIds);
    await erase(database, tenant, subject.doomed);
    const idSha256 = createHash('sha256').update(id).digest('hex');
    const record: ErasureRecord = { kind, tenant, idSha256, runs, records, points, by };
    await logAction(database, 'forget', record);
    collector.log.info(record, 'erased on request');
    return { ...erasure, erased: true, offDisk: await waitForRemoval(database) };
  });
}

async function measure(database: Database, { kind, id, tenant, doomed, ownRuns }: Subject): Promise<Erasure> {
  const runs = `FROM run_rows FINAL WHERE tenant = {tenant:String} AND NOT superseded AND (${doomed.run_rows})`;
  const rows = <Row>(query: string): Promise<Row[]> => database.rows<Row>(query, { tenant }, LONG_QUERY);
  const [[counted], sample, records, points] = await Promise.all([
    rows<Pick<Erasure, 'runs' | 'bystanders'>>(`
      SELECT toFloat64(count()) AS runs, groupArrayIf(${MOST_BYSTANDERS})(run_id, NOT (${ownRuns})) AS bystanders
      ${runs}`),
    rows<Erasure['sample'][number]>(`
      SELECT run_id AS runId, name, toFloat64(toUnixTimestamp64Milli(start_time)) AS startMs
      ${runs}
      ORDER BY start_time DESC, run_id
      LIMIT ${SAMPLE_RUNS}`),
    countDoomed(database, tenant, doomed, 'records'),
    countDoomed(database, tenant, doomed, 'metric_points'),
  ]);
  return { kind, id, tenant, ...counted, records, points, sample, erased: false };
}
