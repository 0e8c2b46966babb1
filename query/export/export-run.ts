import type { RunRef } from '../../model/api/runs.js';
import { mebibytes } from '../../model/limits.js';
import type { TraceRecord } from '../../model/record.js';
import { byStart, type Step } from '../../model/step.js';
import { readRecords, readSteps } from '../../storage/record-store.js';
import { groupBy } from '../../model/group-by.js';
import { groupsOfRun } from '../load-run.js';
import type { Reader } from '../reader.js';
import { noSuchRun } from '../resolve-run.js';
import { recordJson, resourceJson } from './otlp-json.js';

/** Below what a collector takes in one request by default. */
const LINE_LENGTH = mebibytes(16);

/** A run as one OTLP/JSON request, or as a request a line if it is very large. */
export async function exportRun({ database, analyser }: Reader, { tenant, runId }: RunRef): Promise<Iterable<string>> {
  const groups = await groupsOfRun(database, tenant, runId);
  if (groups.length === 0) throw noSuchRun(runId);
  const traces = [...(await readSteps(database, tenant, groups)).values()];
  const tree = analyser.assemble(traces).runs.find((candidate) => candidate.runId === runId);
  if (!tree) throw noSuchRun(runId);

  // A trace goes whole, with the spans that an import stands in for, unless it holds another run too.
  const own = groupBy(tree.steps, (step) => step.traceId);
  const isShared = (steps: Step[]): boolean => new Set(steps.flatMap((step) => step.runId ?? [])).size > 1;
  const steps = traces
    .filter((trace) => tree.traceIds.includes(trace[0]?.traceId))
    .flatMap((trace) => (isShared(trace) ? (own.get(trace[0].traceId) ?? []) : trace))
    .sort(byStart);
  const recordsOf = await readRecords(database, tenant, groups);
  return inLines(new Set(steps.flatMap(recordsOf)));
}

type Written = { record: TraceRecord; json: string };

function* inLines(records: Iterable<TraceRecord>): Generator<string> {
  let held: Written[] = [];
  let length = 0;
  for (const record of records) {
    const json = recordJson(record);
    if (length > 0 && length + json.length > LINE_LENGTH) {
      yield requestLine(held);
      [held, length] = [[], 0];
    }
    held.push({ record, json });
    length += json.length;
  }
  yield requestLine(held);
}

function requestLine(held: Written[]): string {
  const lists = [...groupBy(held, ({ record }) => record.signal)].map(([signal, written]) => {
    const resources = [...groupBy(written, ({ record }) => record.emitter)].map(([emitter, own]) =>
      resourceJson(
        emitter,
        signal,
        own.map(({ json }) => json),
      ),
    );
    return `"${signal === 'span' ? 'resourceSpans' : 'resourceLogs'}":[${resources.join(',')}]`;
  });
  return `{${lists.join(',')}}\n`;
}
