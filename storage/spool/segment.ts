// A segment is a header, then frames, each after the segment's marker. Past damage, reading goes on at the next marker.
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { borrow } from '../../model/bytes/buffer-pool.js';
import { UserError } from '../../model/errors.js';
import { BLOCK_BYTES, readDirect } from './direct-io.js';
import { frameAt, isIntact, isPadding, LEAST_FRAME_BYTES, paddingFrame } from './frame.js';

/** Raise it when the frames or the columns of their rows change, and keep a reader for the older form. */
export const SPOOL_FORMAT = 1;

const MAGIC = 'SPWK';
export const SEGMENT_HEADER = Buffer.concat([Buffer.from(MAGIC), Buffer.from([SPOOL_FORMAT, 0, 0, 0])]);

/** The marker is random, so no text that is sent can pass for a frame. It is in the file's name, safe from damage. */
export const MARKER_BYTES = 8;
const MARKER_IN_NAME = /([0-9a-f]{16})\.\w+$/;

/** Reading such a file again would not help. */
const LOST_FILE = ['ENOENT', 'EIO'];

/** A spool file that takes no more frames. */
export interface Segment {
  /** Rises with each new segment. */
  id: number;
  path: string;
  bytes: number;
}

export interface SegmentContent {
  /** The borrowed memory that the rest lies in. */
  memory: Buffer;
  frames: Buffer[];
  /** Stretches that were written whole, and have changed since. */
  damaged: Buffer[];
  /** The end of a write that was cut short, and so was never acknowledged. */
  tornBytes: number;
}

async function readSegment(path: string): Promise<SegmentContent> {
  const bytes = await readWhole(path);
  checkSegmentFormat(bytes, path);
  return splitSegment(bytes, Buffer.from(MARKER_IN_NAME.exec(path)?.[1] ?? '', 'hex'));
}

export function readUnlessLost(path: string): Promise<SegmentContent | undefined> {
  return readSegment(path).catch(ignoreLoss);
}

/** A file that cannot be read passes here, and is set aside when its turn comes. */
export async function refuseNewerSegment(path: string): Promise<void> {
  const header = await createReadStream(path, { end: SEGMENT_HEADER.length }).toArray().catch(ignoreLoss);
  checkSegmentFormat(Buffer.concat(header ?? []), path);
}

function ignoreLoss(error: NodeJS.ErrnoException): undefined {
  if (!LOST_FILE.includes(error.code ?? '')) throw error;
}

async function readWhole(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const bytes = borrow((await file.stat()).size);
    // One that was padded to whole blocks is not in the page cache.
    if (bytes.length % BLOCK_BYTES === 0 && (await readDirect(path, bytes))) return bytes;
    for (let at = 0, count; at < bytes.length; at += count) {
      count = (await file.read(bytes, at, bytes.length - at)).bytesRead;
      if (count === 0) return bytes.subarray(0, at);
    }
    return bytes;
  } finally {
    await file.close();
  }
}

export function splitSegment(bytes: Buffer, marker: Buffer): SegmentContent {
  const content: SegmentContent = { memory: bytes, frames: [], damaged: [], tornBytes: 0 };
  for (let at = SEGMENT_HEADER.length; at < bytes.length;) {
    const frame = frameAt(bytes, at + MARKER_BYTES);
    if (frame && isIntact(frame)) {
      if (!isPadding(frame)) content.frames.push(frame);
      at += MARKER_BYTES + frame.length;
      continue;
    }
    const next = bytes.indexOf(marker, at + 1);
    const stretch = bytes.subarray(at, next < 0 ? undefined : next);
    // A last frame with all of its bytes is not torn, even where its size is what changed.
    const whole =
      stretch.subarray(0, MARKER_BYTES).equals(marker) && (frame || isIntact(stretch.subarray(MARKER_BYTES)));
    if (next >= 0 || whole) content.damaged.push(stretch);
    else content.tornBytes = stretch.length;
    at += stretch.length;
  }
  return content;
}

/** What makes this many bytes up to whole blocks. It is a frame, so that tears and damage show in it as in any other. */
export function paddingAfter(bytes: number, marker: Buffer): Buffer[] {
  const end = Math.ceil((bytes + MARKER_BYTES + LEAST_FRAME_BYTES) / BLOCK_BYTES) * BLOCK_BYTES;
  return [marker, paddingFrame(end - bytes - MARKER_BYTES)];
}

function checkSegmentFormat(header: Buffer, path: string): void {
  if (header.length < SEGMENT_HEADER.length || header.toString('latin1', 0, MAGIC.length) !== MAGIC) return;
  const format = header.readUInt32LE(MAGIC.length);
  if (format > SPOOL_FORMAT) {
    throw new UserError(
      `${path} has spool format ${format}, and this Spanwake reads up to ${SPOOL_FORMAT}. Upgrade Spanwake.`,
    );
  }
}

/** A new file's name survives a power cut only once its folder is synced. */
export async function syncDirectory(directory: string): Promise<void> {
  const handle = await open(directory);
  await handle.sync().finally(() => handle.close());
}
