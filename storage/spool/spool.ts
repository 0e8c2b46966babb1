import { EventEmitter } from 'node:events';
import { constants } from 'node:fs';
import { mkdir, open, readdir, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import { checkSegmentFormat, SEGMENT_HEADER, type Segment } from './segment.js';

/** A segment becomes one insert, so these two trade the size of inserts against how soon a record can be queried. */
export const SEGMENT_BYTES = mebibytes(48);
const SEGMENT_AGE_MS = 1000;
const SEGMENT_NAME = /^\d{12}\.spool$/;

interface Append {
  frame: Buffer;
  resolve(segmentId: number): void;
  reject(error: Error): void;
}

interface OpenSegment extends Segment {
  file: FileHandle;
  timer: NodeJS.Timeout;
}

/** The write-ahead log between acknowledgement and ClickHouse. Frames that arrive together share one sync. */
export class Spool extends EventEmitter<{ sealed: [Segment] }> {
  /** On disk, or on their way there. */
  bytes = 0;
  private readonly directory: string;
  private readonly mostBytes: number;
  private nextId = 1;
  private current?: OpenSegment;
  private waiting: Append[] = [];
  /** Writes and seals take turns on this chain. */
  private turn: Promise<void> = Promise.resolve();

  constructor(directory: string, mostBytes: number) {
    super();
    this.directory = directory;
    this.mostBytes = mostBytes;
  }

  /** Returns the segments that an earlier process left, oldest first. */
  async recover(): Promise<Segment[]> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    const segments: Segment[] = [];
    for (const name of (await readdir(this.directory)).filter((entry) => SEGMENT_NAME.test(entry)).sort()) {
      const path = join(this.directory, name);
      const file = await open(path);
      const [{ size }, { buffer }] = await Promise.all([file.stat(), file.read(Buffer.alloc(SEGMENT_HEADER.length))]);
      await file.close();
      checkSegmentFormat(buffer, path);
      segments.push({ id: parseInt(name, 10), path, bytes: size });
      this.bytes += size;
    }
    this.nextId = (segments.at(-1)?.id ?? 0) + 1;
    return segments;
  }

  get full(): boolean {
    return this.bytes >= this.mostBytes;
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
    await rm(segment.path, { force: true });
    this.bytes -= segment.bytes;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.turn = this.turn.then(work));
  }

  private async writeWaiting(): Promise<void> {
    const group = this.waiting;
    this.waiting = [];
    const frames = group.map(({ frame }) => frame);
    const size = frames.reduce((sum, frame) => sum + frame.length, 0);
    try {
      const segment = (this.current ??= await this.createSegment());
      const header = segment.bytes === 0 ? [SEGMENT_HEADER] : [];
      const expected = size + header.length * SEGMENT_HEADER.length;
      const { bytesWritten } = await segment.file.writev([...header, ...frames]);
      if (bytesWritten < expected) throw new Error('the disk is full');
      segment.bytes += expected;
      this.bytes += expected - size;
      for (const { resolve } of group) resolve(segment.id);
      if (segment.bytes >= SEGMENT_BYTES) await this.sealCurrent();
    } catch (error) {
      this.bytes -= size;
      // Nothing may follow a partial frame, because reading stops there.
      await this.sealCurrent();
      const refusal = new Refusal(
        'unavailable',
        `The spool cannot be written (${messageOf(error)}). Try again shortly.`,
      );
      for (const { reject } of group) reject(refusal);
    }
  }

  private async createSegment(): Promise<OpenSegment> {
    const id = this.nextId++;
    const path = join(this.directory, `${String(id).padStart(12, '0')}.spool`);
    // With O_DSYNC, a write returns only when its data is on disk.
    const file = await open(path, constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL | constants.O_DSYNC, 0o600);
    await syncDirectory(this.directory).catch(async (error: unknown) => {
      await file.close();
      throw error;
    });
    return { id, path, bytes: 0, file, timer: setTimeout(() => void this.seal(), SEGMENT_AGE_MS) };
  }

  private async sealCurrent(): Promise<void> {
    if (!this.current) return;
    const { file, timer, ...segment } = this.current;
    this.current = undefined;
    clearTimeout(timer);
    // Every acknowledged byte is synced already, so a failure to close loses nothing.
    await file.close().catch(() => {});
    this.emit('sealed', segment);
  }
}

/** A new file's name survives a power cut only once its folder is synced. */
async function syncDirectory(directory: string): Promise<void> {
  const handle = await open(directory);
  await handle.sync().finally(() => handle.close());
}
