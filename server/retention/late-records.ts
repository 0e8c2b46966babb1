// Records can come after some of their run has expired. The analysis that follows must not be worse than the one before.
import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { timeText } from '../../model/time.js';
import { LONG_QUERY, textSet, type Database } from '../../storage/database.js';
import { hasExpired, type Retention } from '../../storage/rows/expiry.js';
import type { TraceGroup } from '../../storage/trace-groups.js';

/** Whether fewer records were read than the group once had, with expiry to blame. Its runs have expired with them. */
export function hasLostRecords(group: TraceGroup, steps: Map<string, Step[]>, { days }: Retention): boolean {
  if (days === undefined || !group.hoursMs.some((hourMs) => hasExpired(hourMs, days))) return false;
  return group.traceIds.reduce((sum, id) => sum + (steps.get(id)?.length ?? 0), 0) < group.records;
}

export interface Textless {
  run: Run;
  group: TraceGroup;
  /** The version of its new row. */
  analysis: number;
}

interface EarlierRow {
  run_id: string;
  offered_tools: string[];
  types: Finding['type'][];
  spans: string[];
  messages: string[];
}

const FOUND_IN_TEXT: Finding['type'][] = ['empty_answer', 'tool_not_offered'];

/** Gives runs whose text has expired what was worked out from it before: the tools on offer, findings and drift. */
export async function carryOver(database: Database, tenant: string, textless: Textless[]): Promise<void> {
  // Before its root came, a run may have been stored under one of its trace ids.
  const idsOf = ({ run }: Textless): string[] => [run.runId, ...run.traceIds];
  const hours = new Set(textless.flatMap(({ group }) => group.hoursMs));
  const earlier = `
    tenant = {tenant:String}
    AND toStartOfHour(start_time) IN (${[...hours].map((ms) => ms / 1000).join(', ')})
    AND run_id IN ${textSet(textless.flatMap(idsOf))}`;
  const read = async <Row extends { run_id: string }>(query: string): Promise<(run: Textless) => Row | undefined> => {
    const rows = new Map((await database.rows<Row>(query, { tenant }, LONG_QUERY)).map((row) => [row.run_id, row]));
    return (run) => idsOf(run).flatMap((id) => rows.get(id) ?? [])[0];
  };
  const [rowOf, driftOf] = await Promise.all([
    read<EarlierRow>(
      `
      SELECT run_id, offered_tools, finding.type AS types, finding.span_id AS spans, finding.message AS messages
      FROM run_rows FINAL
      WHERE ${earlier} AND NOT superseded`,
    ),
    read(`SELECT * EXCEPT evidence FROM run_drift FINAL WHERE ${earlier} ORDER BY analysis`),
  ]);

  const drift: object[] = [];
  for (const item of textless) {
    const { run, analysis } = item;
    run.scorable = false;
    const row = rowOf(item);
    if (row) inherit(run, row);
    const scored = driftOf(item);
    if (scored)
      drift.push({ ...scored, run_id: run.runId, start_time: timeText(Math.round(run.startMs * 1000)), analysis });
  }
  if (drift.length > 0) await database.insert('run_drift', drift);
}

function inherit(run: Run, { offered_tools: tools, types, spans, messages }: EarlierRow): void {
  run.offeredTools = [...new Set([...tools, ...run.offeredTools])];
  const steps = new Map(run.tree.steps.map((step) => [step.spanId, step]));
  const found = new Set(run.findings.map(({ type, step }) => type + step.spanId));
  types.forEach((type, index) => {
    const step = steps.get(spans[index]);
    if (step && FOUND_IN_TEXT.includes(type) && !found.has(type + step.spanId))
      run.findings.push({ type, step, message: messages[index] });
  });
}
