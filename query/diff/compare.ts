import type { RunSummary } from '../../model/api/runs.js';
import type { DiffRun, DiffTotal, RunDiff } from '../../model/diff.js';
import type { Step } from '../../model/step.js';
import type { Reader } from '../reader.js';
import { openRun } from '../resolve-run.js';
import { runSummary } from '../runs/detail.js';
import { change } from './changes.js';
import { matchSteps, outline, type Match } from './outline.js';
import { diffRows, MOST_ROWS } from './rows.js';

const FIELDS = ['name', 'outcome', 'version', 'service', 'environment', 'goal', 'answer'] as const;
const TOTALS: [label: string, unit: DiffTotal['unit'], read: (run: RunSummary) => number | undefined][] = [
  ['time', 'ms', (run) => run.durationMs],
  ['cost', 'usd', (run) => run.usage.costUsd],
  ['unpriced calls', 'count', (run) => run.unpricedCalls],
  ['input tokens', 'count', (run) => run.usage.inputTokens],
  ['cached tokens', 'count', (run) => run.usage.cacheReadTokens],
  ['output tokens', 'count', (run) => run.usage.outputTokens],
  ['model calls', 'count', (run) => run.modelCalls],
  ['tool calls', 'count', (run) => run.toolCalls],
  ['issues', 'count', (run) => run.issues],
  ['findings', 'count', (run) => run.findings],
  ['drift score', 'score', (run) => run.drift.score],
  ['drift distance', 'score', (run) => run.drift.distance],
];

/** Aligns the runs that `givenA` and `givenB` name. */
export async function diffRuns(reader: Reader, givenA: string, givenB: string, tenant?: string): Promise<RunDiff> {
  const [a, b] = await Promise.all([givenA, givenB].map((given) => openRun(reader, given, tenant)));
  const matches = matchSteps(outline(a.run.tree), outline(b.run.tree));
  const wanted = worthReading(matches);
  const [textA, textB, summaryA, summaryB] = await Promise.all([
    a.readText([...wanted.keys()]),
    b.readText([...wanted.values()]),
    runSummary(reader, a),
    runSummary(reader, b),
  ]);
  const totals = TOTALS.map(([label, unit, read]) => ({ label, unit, a: read(summaryA), b: read(summaryB) }));
  return {
    a: identify(summaryA),
    b: identify(summaryB),
    changes: FIELDS.flatMap((field) => change(field, summaryA[field], summaryB[field])),
    totals: totals.filter((total) => total.a || total.b),
    ...diffRows([a.run, b.run], matches, (stepA, stepB) =>
      wanted.has(stepA) ? [textA(stepA), textB(stepB)] : undefined,
    ),
  };
}

/** Each step of A whose text is compared, with its partner: the first pairs, and the first that differ. */
function worthReading(matches: Match[]): Map<Step, Step> {
  const paired = matches.flatMap(({ a, b, equal }) => (a && b ? { a: a.step, b: b.step, equal } : []));
  const chosen = [...paired.slice(0, MOST_ROWS), ...paired.filter(({ equal }) => !equal).slice(0, MOST_ROWS)];
  return new Map(chosen.map(({ a, b }) => [a, b]));
}

function identify({ runId, name, outcome, startMs }: RunSummary): DiffRun {
  return { runId, name, outcome, startMs };
}
