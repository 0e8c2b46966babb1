import { fstatSync, readFileSync, statSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { addAbortSignal, pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { UserError } from '../../model/errors.js';
import type { ImportOptions } from './job.js';

export const STANDARD_INPUT = '-';
const POLL_MS = 500;
/** Stands between chunks when a followed source has nothing new. */
export const PAUSE = Symbol('pause');

const CHUNK_BYTES = 256 * 1024;
const GZIP = Buffer.from([0x1f, 0x8b]);
const UTF_16 = /^(fffe|feff)/;

/** The bytes of a file or of standard input, unzipped. */
export function contents(path: string, options: ImportOptions): AsyncIterable<Buffer | typeof PAUSE> {
  const piped = path === STANDARD_INPUT;
  const chunks = unzipped(piped ? pipeChunks(options) : fileChunks(path, options));
  return options.follow ? withPauses(chunks) : chunks;
}

export function writtenMs(path: string): number {
  const stats = path === STANDARD_INPUT ? fstatSync(0) : statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.mtimeMs : Date.now();
}

/** Waits for the next look at a followed source, and says whether to take it. */
export async function nextPoll({ follow, stop }: ImportOptions): Promise<boolean> {
  if (!follow) return false;
  await sleep(POLL_MS, undefined, { signal: stop }).catch(() => {});
  return !stop.aborted;
}

async function* pipeChunks({ stop, progress }: ImportOptions): AsyncGenerator<Buffer> {
  let done = 0;
  try {
    for await (const chunk of addAbortSignal(stop, process.stdin) as AsyncIterable<Buffer>) {
      progress?.(STANDARD_INPUT, (done += chunk.length));
      yield chunk;
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  }
}

/** When followed, it ends once the file has been rotated or emptied, and the caller starts on the new one. */
async function* fileChunks(path: string, options: ImportOptions): AsyncGenerator<Buffer> {
  // Handing each step to another thread costs more than reading a small file.
  const stats = statSync(path);
  if (!options.follow && stats.isFile() && stats.size > 0 && stats.size <= CHUNK_BYTES) {
    options.progress?.(path, stats.size, stats.size);
    yield readFileSync(path);
    return;
  }
  const file = await open(path);
  try {
    const opened = await file.stat();
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let done = 0, replaced = false; !options.stop.aborted;) {
      const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, null);
      if (bytesRead > 0) {
        done += bytesRead;
        options.progress?.(path, done, opened.isFile() ? Math.max(done, opened.size) : undefined);
        yield Buffer.from(buffer.subarray(0, bytesRead));
      } else {
        if (replaced || !opened.isFile() || !(await nextPoll(options))) return;
        const now = await stat(path).catch(() => undefined);
        replaced = now?.ino !== opened.ino;
        if (now && !replaced && now.size < done) return;
      }
    }
  } finally {
    await file.close();
  }
}

async function* unzipped(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  const { value: first, done } = await chunks.next();
  if (done) return;
  const all = (async function* () {
    yield first;
    yield* chunks;
  })();
  try {
    if (UTF_16.test(first.toString('hex', 0, 2))) {
      throw new UserError(
        'It is UTF-16, and JSON must be UTF-8. Save it as UTF-8 (in PowerShell: Out-File -Encoding utf8).',
      );
    }
    const zipped = first.subarray(0, 2).equals(GZIP);
    yield* zipped ? pipeline(Readable.from(all), createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : all;
  } finally {
    void chunks.return(undefined);
  }
}

/** The clock runs only while it waits, so a busy source has pauses too, and a backlog has next to none. */
async function* withPauses(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer | typeof PAUSE> {
  let waitedMs = 0;
  for (let next = chunks.next(); ;) {
    const started = performance.now();
    let timer: NodeJS.Timeout | undefined;
    const pause = new Promise<typeof PAUSE>((resolve) => (timer = setTimeout(resolve, POLL_MS / 2 - waitedMs, PAUSE)));
    let result = await Promise.race([next, pause]).finally(() => clearTimeout(timer));
    waitedMs += performance.now() - started;
    if (result === PAUSE) {
      yield PAUSE;
      result = await next;
      waitedMs = 0;
    }
    if (result.done) return;
    yield result.value;
    next = chunks.next();
  }
}
