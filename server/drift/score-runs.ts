import { setImmediate } from 'node:timers/promises';
import type { Run } from '../../model/run.js';
import type { Content } from '../../model/content.js';
import type { Step } from '../../model/step.js';
import type { Embed } from '../../processors/drift/embedder.js';
import { scoreTrajectory } from '../../processors/drift/scorer.js';
import { partsOf, textNeeded } from '../../processors/drift/trajectories.js';
import { RunAnalyser } from '../../processors/run-analyser.js';
import { Database } from '../../storage/database.js';
import { readRecords, readSteps } from '../../storage/record-store.js';
import { findTraceGroups } from '../../storage/trace-groups.js';
import type { RunsToScore, ScoredPart } from './messages.js';

let database: Database | undefined;

/** Reads a batch of runs back with their text, and scores each. A run that is no longer there has no parts. */
export async function scoreRuns(
  { connection, options, tenant, runs }: RunsToScore,
  embed: Embed,
): Promise<ScoredPart[][]> {
  database ??= new Database(connection);
  const analyser = new RunAnalyser(options);
  const groups = await findTraceGroups(database, tenant, { traceIds: runs.map(({ traceId }) => traceId) });
  if (groups.length === 0) return runs.map(() => []);
  const steps = await readSteps(database, tenant, groups);
  const found = groups.flatMap(({ traceIds }) => analyser.assemble(traceIds.map((id) => steps.get(id) ?? [])).runs);
  const trees = runs.map(({ runId }) => found.find((tree) => tree.runId === runId));
  const wanted = trees.flatMap((tree) => (tree ? [...analyser.wantedText(tree), ...textNeeded(tree)] : []));
  const recordsOf = await readRecords(database, tenant, groups, wanted);
  const contentOf = (step: Step): Content => analyser.content(step, recordsOf);

  const results: ScoredPart[][] = [];
  for (const tree of trees)
    results.push(tree ? await scoreRun(analyser.analyse(tree, recordsOf), contentOf, embed) : []);
  return results;
}

async function scoreRun(run: Run, contentOf: (step: Step) => Content, embed: Embed): Promise<ScoredPart[]> {
  const parts: ScoredPart[] = [];
  for (const { level, step, trajectory } of partsOf(run, contentOf)) {
    // Lets in a request from a runtime, which is waiting in its loop.
    await setImmediate();
    const scored = await scoreTrajectory(trajectory, embed);
    const agent = step.agent ?? (run.agents.length === 1 ? run.agents[0] : '');
    if (scored)
      parts.push({ ...scored, level, spanId: step.spanId, timeMs: step.startMs, agent, goal: trajectory.goal });
  }
  return parts;
}
