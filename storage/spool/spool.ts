import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { constants } from 'node:fs';
import { mkdir, open, readdir, rm, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import { directIoWorks, writeDirect } from './direct-io.js';
import { SealTimer } from './seal-timer.js';
import {
  MARKER_BYTES,
  paddingAfter,
  refuseNewerSegment,
  SEGMENT_HEADER,
  syncDirectory,
  type Segment,
} from './segment.js';
import type { SetAside } from './set-aside.js';

/** A segment becomes one insert, and large ones cost ClickHouse least. */
export const SEGMENT_BYTES = mebibytes(28);
/** A segment that begins with less uses the page cache: small writes gain nothing without it, and need padding. */
const LEAST_DIRECT_BYTES = 65_536;

interface Append {
  frame: Buffer;
  resolve(segmentId: number): void;
  reject(error: Error): void;
}

interface OpenSegment extends Segment {
  file: FileHandle;
  marker: Buffer;
  /** Written past the page cache. */
  direct: boolean;
}

/** The write-ahead log between acknowledgement and ClickHouse. Frames that arrive together share one sync. */
export class Spool extends EventEmitter<{ sealed: [Segment] }> {
  /** On disk, or on their way there. */
  bytes = 0;
  /** Why the last write failed, until one works. */
  fault?: string;
  readonly setAside: SetAside;
  private readonly directory: string;
  private readonly mostBytes: number;
  private readonly timer = new SealTimer(() => void this.seal());
  private nextId = 1;
  private directIo = false;
  private current?: OpenSegment;
  private waiting: Append[] = [];
  /** Writes and seals take turns on this chain. */
  private turn: Promise<void> = Promise.resolve();

  constructor(directory: string, mostBytes: number, setAside: SetAside) {
    super();
    this.setAside = setAside;
    this.directory = directory;
    this.mostBytes = mostBytes;
  }

  /** Readies the folder, and returns the segments that an earlier process left, oldest first. */
  async recover(directIo = false): Promise<Segment[]> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    this.directIo = directIo && (await directIoWorks(join(this.directory, 'trial')));
    const segments: Segment[] = [];
    for (const name of (await readdir(this.directory)).filter((entry) => entry.endsWith('.spool')).sort()) {
      const path = join(this.directory, name);
      const { size } = await stat(path);
      await refuseNewerSegment(path);
      if (!/^\d{12}-[0-9a-f]{16}\./.test(name)) continue;
      segments.push({ id: parseInt(name, 10), path, bytes: size });
      this.bytes += size;
    }
    this.nextId = (segments.at(-1)?.id ?? 0) + 1;
    this.setAside.refresh();
    return segments;
  }

  /** What is set aside counts, so that a server which refuses everything cannot fill the disk. */
  get full(): boolean {
    return this.bytes + this.setAside.bytes >= this.mostBytes;
  }

  /** Resolves, with the id of its segment, once the frame is on disk. */
  append(frame: Buffer): Promise<number> {
    this.bytes += frame.length;
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ frame, resolve, reject }) === 1) this.inTurn(() => this.writeWaiting());
    });
  }

  /** Closes the open segment, after the frames appended so far. */
  seal(): Promise<void> {
    return this.inTurn(() => this.sealCurrent());
  }

  /** Deletes a segment whose records are stored and analysed. */
  async release(segment: Segment): Promise<void> {
    this.bytes -= segment.bytes;
    await rm(segment.path, { force: true });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.turn = this.turn.then(work));
  }

  private async writeWaiting(): Promise<void> {
    const group = this.waiting;
    this.waiting = [];
    const frames = group.map(({ frame }) => frame);
    const size = sizeOf(frames);
    try {
      const segment = (this.current ??= await this.createSegment(this.directIo && size >= LEAST_DIRECT_BYTES));
      const writing = writeFrames(segment, frames);
      // A new file's name goes to disk beside its first frames. They are borrowed, so the write must end either way.
      if (segment.bytes === 0) await Promise.all([syncDirectory(this.directory).finally(() => writing), writing]);
      const written = await writing;
      this.fault = undefined;
      segment.bytes += written;
      this.bytes += written - size;
      for (const { resolve } of group) resolve(segment.id);
      if (segment.bytes >= SEGMENT_BYTES) await this.sealCurrent();
      else this.timer.written(segment.bytes);
    } catch (error) {
      this.bytes -= size;
      this.fault = messageOf(error);
      // A partial frame that others followed would read as damage.
      await this.sealCurrent();
      const refusal = new Refusal(
        'unavailable',
        `The spool cannot be written (${(error as NodeJS.ErrnoException).code ?? this.fault}). Try again shortly.`,
      );
      for (const { reject } of group) reject(refusal);
    }
  }

  private async createSegment(direct: boolean): Promise<OpenSegment> {
    const id = this.nextId++;
    const marker = randomBytes(MARKER_BYTES);
    const path = join(this.directory, `${String(id).padStart(12, '0')}-${marker.toString('hex')}.spool`);
    // With O_DSYNC, a write returns only when its data is on disk.
    const flags = constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL | constants.O_DSYNC;
    const file = await open(path, direct ? flags | constants.O_DIRECT : flags, 0o600);
    return { id, path, bytes: 0, file, marker, direct };
  }

  private async sealCurrent(): Promise<void> {
    if (!this.current) return;
    const { file, id, path, bytes } = this.current;
    this.current = undefined;
    this.timer.sealed();
    // Every acknowledged byte is synced already, so a failure to close loses nothing.
    await file.close().catch(() => {});
    this.emit('sealed', { id, path, bytes });
  }
}

/** Returns by how much the file grew. */
async function writeFrames({ file, marker, bytes, direct }: OpenSegment, frames: Buffer[]): Promise<number> {
  const pieces = [...(bytes === 0 ? [SEGMENT_HEADER] : []), ...frames.flatMap((frame) => [marker, frame])];
  if (direct) pieces.push(...paddingAfter(sizeOf(pieces), marker));
  const written = direct ? await writeDirect(file, pieces) : (await file.writev(pieces)).bytesWritten;
  if (written < sizeOf(pieces)) throw new Error('the disk is full');
  return written;
}

function sizeOf(pieces: Buffer[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}
