import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Trajectory } from '../../model/drift.js';
import { UserError } from '../../model/errors.js';

/** A labelled run. Rows of one group are alike, so folds and intervals go by group. */
export interface Row extends Trajectory {
  id: string;
  group: string;
  kind: string;
  drifted: boolean;
  meta?: { suite?: string };
}

export type DataSets = Record<'answers' | 'agentdojo' | 'agentrx', Row[]>;

export function readDataSets(folder: string): DataSets {
  const read = (name: string): Row[] => {
    const path = [folder, join(folder, 'drift')].map((place) => join(place, `${name}.jsonl.gz`)).find(existsSync);
    if (!path) return [];
    const lines = gunzipSync(readFileSync(path)).toString().trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  };
  const sets = { answers: read('answers'), agentdojo: read('agentdojo'), agentrx: read('agentrx') };
  if (Object.values(sets).every((rows) => rows.length === 0)) {
    throw new UserError(`${folder} has no answers.jsonl.gz, agentdojo.jsonl.gz or agentrx.jsonl.gz.`);
  }
  return sets;
}

/** The unit that is left out whole: a task suite where there is one. */
export const suiteOf = (row: Row): string => row.meta?.suite ?? row.group;
