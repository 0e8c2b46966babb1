// Reads and writes past Linux's page cache. A segment is read once, and taking fresh pages for it cost up to a tenth of
// all the CPU for a span.
import { constants } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { mebibytes } from '../../model/limits.js';

declare const WebAssembly: { Memory: new (pages: { initial: number }) => { buffer: ArrayBuffer } };

/** Each size, place in a file and address in memory must be a multiple of this. */
export const BLOCK_BYTES = 4096;
const STAGE_BYTES = mebibytes(4);
const WEB_ASSEMBLY_PAGE_BYTES = 65_536;

const idleStages: Buffer[] = [];

/** Lends aligned memory. WebAssembly's begins at a page, which no `Buffer` is sure to. */
async function withStage<T>(work: (stage: Buffer) => Promise<T>): Promise<T> {
  const stage =
    idleStages.pop() ?? Buffer.from(new WebAssembly.Memory({ initial: STAGE_BYTES / WEB_ASSEMBLY_PAGE_BYTES }).buffer);
  try {
    return await work(stage);
  } finally {
    idleStages.push(stage);
  }
}

/** As `writev`, for a file opened with O_DIRECT and pieces that add up to whole blocks. Returns the bytes written. */
export function writeDirect(file: FileHandle, pieces: Buffer[]): Promise<number> {
  return withStage(async (stage) => {
    let written = 0;
    let filled = 0;
    for (const piece of pieces) {
      for (let at = 0, count; at < piece.length; at += count, filled += count) {
        if (filled === stage.length) {
          const { bytesWritten } = await file.write(stage);
          written += bytesWritten;
          if (bytesWritten < filled) return written;
          filled = 0;
        }
        count = piece.copy(stage, filled, at);
      }
    }
    return written + (await file.write(stage, 0, filled)).bytesWritten;
  });
}

/** Fills the buffer from the start of a file, and says whether it could. */
export async function readDirect(path: string, bytes: Buffer): Promise<boolean> {
  if (!constants.O_DIRECT) return false;
  try {
    const file = await open(path, constants.O_RDONLY | constants.O_DIRECT);
    return await withStage(async (stage) => {
      for (let at = 0, count; at < bytes.length; at += count) {
        count = stage.copy(bytes, at, 0, (await file.read(stage, 0, stage.length, at)).bytesRead);
        if (count === 0) return false;
      }
      return true;
    }).finally(() => file.close());
  } catch {
    // An ordinary read then works, or says what is wrong.
    return false;
  }
}

/** Tries it on a file of this name, since file systems differ in what they take. */
export async function directIoWorks(path: string): Promise<boolean> {
  if (!constants.O_DIRECT) return false;
  try {
    const file = await open(path, constants.O_WRONLY | constants.O_CREAT | constants.O_DIRECT, 0o600);
    return (await writeDirect(file, [Buffer.alloc(BLOCK_BYTES)]).finally(() => file.close())) === BLOCK_BYTES;
  } catch {
    return false;
  } finally {
    await rm(path, { force: true }).catch(() => {});
  }
}
