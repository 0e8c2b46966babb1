import type { Content } from '../model/content.js';
import type { RecordsOf, Run } from '../model/run.js';
import type { RunTree, Step } from '../model/step.js';
import type { Database } from '../storage/database.js';
import { readRecords, readSteps } from '../storage/record-store.js';
import { findTraceGroups, type TraceGroup } from '../storage/trace-groups.js';
import type { Reader } from './reader.js';

export interface LoadedRun {
  tenant: string;
  /** Analysed afresh from its records, by the same code that wrote its row. */
  run: Run;
  recordsOf: RecordsOf;
  contentOf(step: Step): Content;
  /** Reads the text of more steps, for a caller that must see the run before it can choose them. */
  readText(steps: Step[]): Promise<(step: Step) => Content>;
}

/** Which steps' text to read, beyond the few that the analysis needs. */
export type TextWanted = 'all' | ((tree: RunTree) => Step[]);

/** Reads one run through the links table, so the time does not depend on how much else is stored. */
export async function loadRun(
  { database, analyser }: Pick<Reader, 'database' | 'analyser'>,
  tenant: string,
  runId: string,
  text: TextWanted = () => [],
): Promise<LoadedRun | undefined> {
  const groups = await groupsOfRun(database, tenant, runId);
  if (groups.length === 0) return undefined;
  const steps = await readSteps(database, tenant, groups);
  const tree = analyser.assemble([...steps.values()]).runs.find((candidate) => candidate.runId === runId);
  if (!tree) return undefined;
  const wanted = text === 'all' ? undefined : [...analyser.wantedText(tree), ...text(tree)];
  const recordsOf = await readRecords(database, tenant, groups, wanted);
  return {
    tenant,
    run: analyser.analyse(tree, recordsOf),
    recordsOf,
    contentOf: (step) => analyser.content(step, recordsOf),
    async readText(more) {
      const moreRecordsOf = await readRecords(database, tenant, groups, more);
      return (step) => analyser.content(step, moreRecordsOf);
    },
  };
}

/** Where a run's records are. */
export function groupsOfRun(database: Database, tenant: string, runId: string): Promise<TraceGroup[]> {
  return findTraceGroups(database, tenant, idsOfRun(runId));
}

/** A run that no runtime named has its trace's id. */
export function idsOfRun(runId: string): { traceIds: string[]; runIds: string[] } {
  return { traceIds: /^[0-9a-f]{32}$/.test(runId) ? [runId] : [], runIds: [runId] };
}
