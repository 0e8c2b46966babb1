import { createReadStream } from 'node:fs';
import { availableParallelism } from 'node:os';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, Refusal, UserError } from '../../model/errors.js';
import { fetchModel, type ModelFiles } from '../../processors/drift/model-files.js';
import type { Settings } from '../../server/config/settings.js';
import { answerRequest } from '../../server/drift/request.js';
import { ScorerPool } from '../../server/drift/scorer-pool.js';
import { print } from '../client.js';
import { harmless, harmlessJson } from '../terminal/text.js';

const MOST_PROCESSES = 4;
/** Lines that are being scored while an earlier one is awaited. */
const LINES_AHEAD = 64;

export function fetchWithProgress(model: string): Promise<ModelFiles> {
  return fetchModel(model, (file, percent) => console.error(`Downloading ${model}: ${percent}% of ${file}`));
}

/** Prints one line for each line that is not blank, in order. A bad line gets an `error` in its place. */
export async function scoreFile(path: string, settings: Settings): Promise<void> {
  const files = await fetchWithProgress(settings.driftModel);
  const pool = new ScorerPool({ files, size: Math.min(availableParallelism(), MOST_PROCESSES) });
  const replyTo = (line: string, number: number): Promise<object> =>
    answerRequest(line, settings, (trajectory) => pool.run('score', trajectory)).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      console.error(harmless(`spanwake: line ${number}: ${error.message}`));
      process.exitCode = 1;
      return { distance: null, score: null, drifted: false, error: error.message };
    });
  // A chain, so that each reply is printed as soon as those before it are, even while more input is awaited.
  let printed = Promise.resolve();
  const ahead: Promise<void>[] = [];
  try {
    for await (const [line, number] of linesOf(path)) {
      printed = Promise.all([replyTo(line, number), printed]).then(([reply]) =>
        print(harmlessJson(JSON.stringify(reply))),
      );
      printed.catch(() => {});
      if (ahead.push(printed) > LINES_AHEAD) await ahead.shift();
    }
  } finally {
    await printed.finally(() => pool.close());
  }
}

async function* linesOf(path: string): AsyncGenerator<[line: string, number: number]> {
  const bytes: Readable = path === '-' ? process.stdin : createReadStream(path);
  const input = path.endsWith('.gz') ? pipeline(bytes, createGunzip(), () => {}) : bytes;
  let number = 0;
  try {
    for await (const line of splitAtNewlines(input)) {
      number++;
      // Trimming also takes off a byte order mark.
      if (line.trim()) yield [line.trim(), number];
    }
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}

/** Newer releases of `readline` also end a line at U+2028, which JSON allows inside a string. */
async function* splitAtNewlines(input: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of input.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
  yield rest;
}
