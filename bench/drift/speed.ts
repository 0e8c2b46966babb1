import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { ModelFiles } from '../../processors/drift/model-files.js';
import { spread } from '../../processors/drift/similarity.js';
import { ScorerPool } from '../../server/drift/scorer-pool.js';
import type { DataSets } from './data.js';

type Pair = [goal: string, answer: string];
type Timed<T> = { perSecond: number; results: T[] };

const PROMPTS = 100;
const RUNS = 300;
const CORES = availableParallelism();

/** Loading the model is timed on neither side, and a cache starts empty. */
export async function printSpeed({ answers, agentdojo }: DataSets, files: ModelFiles, python?: string): Promise<void> {
  const prompts = new Set(spread([...new Set(answers.map(({ goal }) => goal))], PROMPTS));
  const pairs = answers.filter(({ goal }) => prompts.has(goal)).map(({ goal, output }): Pair => [goal, output]);
  const runs = spread(agentdojo, RUNS).map(({ goal, steps, output }) => ({ goal, steps, output }));
  const peer = python && pairs.length > 0 ? runPeer(python, pairs) : undefined;

  const table: Record<string, object> = {};
  if (peer) table['distance: sentence-transformers'] = { items: pairs.length, 'per second': round(peer.perSecond) };
  let distances: number[] = [];
  for (const cache of [false, true]) {
    const label = `cache ${cache ? 'on' : 'off'}`;
    const { perSecond, results } = await timed(files, cache, pairs, (pool, pair) => pool.run('distance', pair));
    distances = results;
    table[`distance: ${label}`] = {
      items: pairs.length,
      'per second': round(perSecond),
      ...(peer && { 'times the peer': round(perSecond / peer.perSecond) }),
    };
    const scores = await timed(files, cache, runs, (pool, run) => pool.run('score', run));
    table[`score of agentdojo runs: ${label}`] = { items: runs.length, 'per second': round(scores.perSecond) };
  }
  console.log(`Speed on ${CORES} cores`);
  console.table(Object.fromEntries(Object.entries(table).sort(([a], [b]) => a.localeCompare(b))));
  if (!peer) return;
  const gaps = distances.map((distance, i) => Math.abs(distance - peer.results[i]));
  const mean = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  console.log(
    `Distances differ from the peer's by ${mean.toFixed(4)} on average, and ${Math.max(...gaps).toFixed(4)} at most.`,
  );
}

async function timed<Item, Result>(
  files: ModelFiles,
  cache: boolean,
  items: Item[],
  work: (pool: ScorerPool, item: Item) => Promise<Result>,
): Promise<Timed<Result>> {
  const pool = new ScorerPool({ files, size: CORES, cache });
  await Promise.all(Array.from({ length: CORES }, (_, i) => pool.run('distance', [`warm up ${i}`, 'the model'])));
  const results: Result[] = [];
  const queue = items.entries();
  const started = performance.now();
  // Two at a time for each process, so that none waits for its next item.
  await Promise.all(
    Array.from({ length: 2 * CORES }, async () => {
      for (const [i, item] of queue) results[i] = await work(pool, item);
    }),
  );
  const perSecond = (1000 * items.length) / (performance.now() - started);
  pool.close();
  return { perSecond, results };
}

function runPeer(python: string, pairs: Pair[]): Timed<number> {
  const script = fileURLToPath(new URL('sentence_transformers_peer.py', import.meta.url));
  const env = { ...process.env, HF_HUB_DISABLE_TELEMETRY: '1', HF_HUB_DISABLE_PROGRESS_BARS: '1' };
  return JSON.parse(
    execFileSync(python, [script, String(CORES)], { input: JSON.stringify(pairs), env, encoding: 'utf8' }),
  );
}

const round = (value: number): number => Number(value.toPrecision(3));
