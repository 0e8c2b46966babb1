import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import type { SetAsideFile } from '../../model/api.js';
import { Refusal } from '../../model/errors.js';
import { MARKER_BYTES, readUnlessLost, SEGMENT_HEADER, syncDirectory } from './segment.js';

/** The cause for bytes that fail their checksum. No retry can read them. */
export const DAMAGED = 'damaged';
const RETRYING = 'retrying';
const UNFINISHED = '.new';

/** A folder for acknowledged frames that would block the spool. Each file is a segment, named `marker.cause`. */
export class SetAside {
  files: SetAsideFile[] = [];
  bytes = 0;
  private readonly directory: string;
  private retrying = false;

  constructor(directory: string) {
    this.directory = directory;
  }

  /** Reads the folder again: the worker writes to it too. */
  refresh(): void {
    const names = existsSync(this.directory) ? readdirSync(this.directory).sort() : [];
    this.files = names.flatMap((name) => {
      const path = join(this.directory, name);
      const found = statSync(path, { throwIfNoEntry: false });
      return found && !name.endsWith(UNFINISHED) ? { path, bytes: found.size, cause: parse(name).ext.slice(1) } : [];
    });
    this.bytes = this.files.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Returns the file, once it is on disk. Its name comes from its content, so doing this twice leaves one. */
  async keep(frames: Buffer[], cause: string): Promise<string> {
    const hash = frames.reduce((sum, frame) => sum.update(frame), createHash('sha256'));
    const marker = hash.digest().subarray(0, MARKER_BYTES);
    const path = join(this.directory, `${marker.toString('hex')}.${cause}`);
    await this.makeDirectory();
    const content = Buffer.concat([SEGMENT_HEADER, ...frames.flatMap((frame) => [marker, frame])]);
    await writeFile(path + UNFINISHED, content, { mode: 0o600, flush: true });
    await rename(path + UNFINISHED, path);
    await syncDirectory(this.directory);
    return path;
  }

  /** Moves a whole segment here. */
  async take(segmentPath: string, cause: string): Promise<string> {
    const path = this.named(segmentPath, cause);
    await this.makeDirectory();
    await rename(segmentPath, path);
    await syncDirectory(this.directory);
    return path;
  }

  /** Gives every frame that can be read back to the spool, and returns how many. */
  async retry(append: (frame: Buffer) => Promise<unknown>): Promise<number> {
    if (this.retrying) throw new Refusal('unavailable', 'A retry is under way already.');
    this.retrying = true;
    let count = 0;
    try {
      for (const { path } of this.files.filter(({ cause }) => cause !== DAMAGED)) {
        const content = await readUnlessLost(path);
        if (!content) continue;
        // Under another name, because frames that fail again come back under the same one.
        const retrying = this.named(path, RETRYING);
        await rename(path, retrying);
        const { frames, damaged } = content;
        await Promise.all(frames.map(append));
        if (damaged.length > 0) await this.keep(damaged, DAMAGED);
        await rm(retrying);
        count += frames.length;
      }
    } finally {
      this.retrying = false;
      this.refresh();
    }
    return count;
  }

  async discard(): Promise<void> {
    for (const { path } of this.files) await rm(path, { force: true });
    this.refresh();
  }

  private named(path: string, cause: string): string {
    return join(this.directory, `${parse(path).name}.${cause}`);
  }

  private async makeDirectory(): Promise<void> {
    if (await mkdir(this.directory, { recursive: true, mode: 0o700 })) await syncDirectory(dirname(this.directory));
  }
}
