import type { DriftScore, Trajectory } from '../../model/drift.js';
import type { ModelFiles } from '../../processors/drift/model-files.js';
import type { ProcessorOptions } from '../../processors/options.js';
import type { Connection } from '../../storage/database.js';

/** A run, or one turn of it, with its score. */
export interface ScoredPart extends DriftScore {
  level: 'run' | 'turn';
  spanId: string;
  timeMs: number;
  agent: string;
  goal: string;
}

export interface RunsToScore {
  connection: Connection;
  options: ProcessorOptions;
  tenant: string;
  runs: { runId: string; traceId: string }[];
}

/** What a scorer process can be asked to do. */
export interface Tasks {
  load(model: { files: ModelFiles; cache: boolean }): Promise<void>;
  distance(pair: [goal: string, answer: string]): Promise<number>;
  score(trajectory: Trajectory): Promise<DriftScore | undefined>;
  scoreRuns(request: RunsToScore): Promise<ScoredPart[][]>;
}

export type TaskInput<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
export type TaskRequest = { id: number; name: keyof Tasks; input: unknown };
export type TaskReply = { id: number; result?: unknown; error?: string };
