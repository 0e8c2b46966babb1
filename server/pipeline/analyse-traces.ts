import type { Analyser, Assembly, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { ANALYSER_VERSION } from '../../processors/run-analyser.js';
import type { Database } from '../../storage/database.js';
import { readRecords, readSteps } from '../../storage/record-store.js';
import { hasExpired, type Retention } from '../../storage/rows/expiry.js';
import { analysisOf } from '../../storage/rows/run-row.js';
import { RunWriter } from '../../storage/run-writer.js';
import type { SpooledRecords } from '../../storage/spooled-records.js';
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

export interface AnalysisParts {
  database: Database;
  analyser: Analyser;
  collector: number;
  retention: Retention;
  /** What was lately inserted. */
  spooled?: SpooledRecords;
}

/** Analyses these traces, with all that are joined to them, and stores their runs. */
export async function analyseTraces(parts: AnalysisParts, tenant: string, traceIds: string[]): Promise<Analysis> {
  const { database, retention, spooled } = parts;
  const groups = await findTraceGroups(database, tenant, { traceIds });
  const round = new Round(parts, tenant, groups);
  // Only a read from ClickHouse leaves out what has expired.
  const days = Math.min(retention.days ?? Infinity, retention.textDays ?? Infinity);
  const inMemory: TraceGroup[] = [];
  const stored: TraceGroup[] = [];
  for (const group of groups.filter(({ active }) => active)) {
    const whole = spooled?.holdsAll(tenant, group) && !group.hoursMs.some((hourMs) => hasExpired(hourMs, days));
    (whole ? inMemory : stored).push(group);
  }

  if (spooled) round.fromSpool(spooled, inMemory);
  for (const batch of inBatches(stored)) await round.fromStorage(batch);
  await round.writer.insert(database);
  return round.result;
}

class Round {
  readonly writer = new RunWriter();
  readonly result: Analysis;
  private readonly parts: AnalysisParts;
  private readonly tenant: string;

  constructor(parts: AnalysisParts, tenant: string, groups: TraceGroup[]) {
    this.parts = parts;
    this.tenant = tenant;
    this.result = { groups, runs: 0, scorable: 0, failures: [] };
  }

  fromSpool(spooled: SpooledRecords, groups: TraceGroup[]): void {
    const { analyser } = this.parts;
    for (const [group, traces] of spooled.steps(this.tenant, groups)) {
      this.guarded(group, () => {
        const assembly = analyser.assemble(traces);
        this.write(
          assembly.runs.map((tree) => analyser.analyse(tree, spooled.recordsOf)),
          assembly,
        );
      });
    }
  }

  async fromStorage(groups: TraceGroup[]): Promise<void> {
    const { database, analyser, retention } = this.parts;
    const steps = await readSteps(database, this.tenant, groups);
    const wanted: Step[] = [];
    const assembled: [TraceGroup, Assembly][] = [];
    for (const group of groups.filter((each) => !hasLostRecords(each, steps, retention))) {
      this.guarded(group, () => {
        const assembly = analyser.assemble(group.traceIds.map((id) => steps.get(id) ?? []));
        for (const tree of assembly.runs) for (const step of analyser.wantedText(tree)) wanted.push(step);
        assembled.push([group, assembly]);
      });
    }

    const recordsOf = await readRecords(database, this.tenant, groups, wanted);
    const textless: Textless[] = [];
    const analysed: [Run[], Assembly][] = [];
    for (const [group, assembly] of assembled) {
      this.guarded(group, () => {
        const runs = assembly.runs.map((tree) => analyser.analyse(tree, recordsOf));
        const analysis = analysisOf(ANALYSER_VERSION, assembly.recordCount);
        for (const run of runs)
          if (hasExpired(run.startMs, retention.textDays)) textless.push({ run, group, analysis });
        analysed.push([runs, assembly]);
      });
    }
    if (textless.length > 0) await carryOver(database, this.tenant, textless);
    for (const [runs, assembly] of analysed) this.write(runs, assembly);
  }

  private write(runs: Run[], { possibleKeys, recordCount }: Assembly): void {
    const { tenant, result } = this;
    const { collector, retention } = this.parts;
    this.writer.add(runs, possibleKeys, {
      tenant,
      collector,
      analyserVersion: ANALYSER_VERSION,
      recordCount,
      retention,
    });
    result.runs += runs.length;
    for (const run of runs) if (run.scorable) result.scorable++;
  }

  private guarded(group: TraceGroup, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.result.failures.push({ traceId: group.traceIds[0], error });
    }
  }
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
