import type { Analyser, Assembly, Run } from '../../model/run.js';
import { ANALYSER_VERSION } from '../../processors/run-analyser.js';
import type { Database } from '../../storage/database.js';
import { readRecords, readSteps } from '../../storage/record-store.js';
import { hasExpired, type Retention } from '../../storage/rows/expiry.js';
import { analysisOf } from '../../storage/rows/run-row.js';
import { RunWriter } from '../../storage/run-writer.js';
import { findTraceGroups, type TraceGroup } from '../../storage/trace-groups.js';
import { carryOver, hasLostRecords, type Textless } from '../retention/late-records.js';

const RECORDS_IN_BATCH = 25_000;
/** Groups that began this long apart are read apart, so that an old one does not make ClickHouse scan for the new. */
const ARRIVAL_GAP_US = 60e6;

export interface Analysis {
  groups: TraceGroup[];
  runs: number;
  scorable: number;
  /** Groups that the analyser itself failed on. Trying again would not help. */
  failures: { traceId: string; error: unknown }[];
}

/** Reads these traces back, with all that are joined to them, and stores their runs. */
export async function analyseTraces(
  database: Database,
  analyser: Analyser,
  tenant: string,
  traceIds: string[],
  collector: number,
  retention: Retention = {},
): Promise<Analysis> {
  const groups = await findTraceGroups(database, tenant, { traceIds });
  const result: Analysis = { groups, runs: 0, scorable: 0, failures: [] };
  const writer = new RunWriter();
  const guarded = <T>(group: TraceGroup, work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      result.failures.push({ traceId: group.traceIds[0], error });
    }
  };
  const write = (runs: Run[], { possibleKeys, recordCount }: Assembly): void => {
    writer.add(runs, possibleKeys, {
      tenant,
      collector,
      analyserVersion: ANALYSER_VERSION,
      recordCount,
      retention,
    });
    result.runs += runs.length;
    for (const run of runs) if (run.scorable) result.scorable++;
  };

  for (const batch of inBatches(groups.filter((group) => group.active))) {
    const steps = await readSteps(database, tenant, batch);
    const assemblies = batch.map((group) =>
      hasLostRecords(group, steps, retention)
        ? undefined
        : guarded(group, () => analyser.assemble(group.traceIds.map((id) => steps.get(id) ?? []))),
    );
    const wanted = assemblies.flatMap((assembly) => assembly?.runs.flatMap((tree) => analyser.wantedText(tree)) ?? []);
    const recordsOf = await readRecords(database, tenant, batch, wanted);
    const textless: Textless[] = [];
    const waiting: [Run[], Assembly][] = [];
    assemblies.forEach((assembly, index) => {
      const runs =
        assembly && guarded(batch[index], () => assembly.runs.map((tree) => analyser.analyse(tree, recordsOf)));
      if (!runs) return;
      const lost = runs.filter((run) => hasExpired(run.startMs, retention.textDays));
      if (lost.length === 0) return write(runs, assembly);
      const analysis = analysisOf(ANALYSER_VERSION, assembly.recordCount);
      for (const run of lost) textless.push({ run, group: batch[index], analysis });
      waiting.push([runs, assembly]);
    });
    if (textless.length > 0) await carryOver(database, tenant, textless);
    for (const [runs, assembly] of waiting) write(runs, assembly);
  }
  await writer.insert(database);
  return result;
}

/** Each batch is a narrow range of trace ids, so that together they read the table's parts once. */
function inBatches(groups: TraceGroup[]): TraceGroup[][] {
  const newest = groups.reduce((last, group) => Math.max(last, group.firstArrival), 0);
  const isOld = (group: TraceGroup): boolean => group.firstArrival < newest - ARRIVAL_GAP_US;
  const batches: TraceGroup[][] = [];
  for (const part of [groups.filter((group) => !isOld(group)), groups.filter(isOld)]) {
    let records = Infinity;
    for (const group of part.sort((a, b) => (a.traceIds[0] < b.traceIds[0] ? -1 : 1))) {
      if (records >= RECORDS_IN_BATCH) {
        batches.push([]);
        records = 0;
      }
      batches[batches.length - 1].push(group);
      records += group.records;
    }
  }
  return batches;
}
