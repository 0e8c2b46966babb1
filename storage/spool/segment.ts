import { readFile } from 'node:fs/promises';
import { UserError } from '../../model/errors.js';
import { decodeFrames } from './frame.js';

/** Raise it when the frames or the columns of their rows change, and keep a reader for the older form. */
export const SPOOL_FORMAT = 1;

const MAGIC = 'SPWK';
export const SEGMENT_HEADER = Buffer.concat([Buffer.from(MAGIC), Buffer.from([SPOOL_FORMAT, 0, 0, 0])]);

/** A spool file that takes no more frames. */
export interface Segment {
  /** Rises with each new segment. */
  id: number;
  path: string;
  bytes: number;
}

export async function readSegment(path: string): Promise<ReturnType<typeof decodeFrames>> {
  const bytes = await readFile(path);
  checkSegmentFormat(bytes, path);
  return decodeFrames(bytes.subarray(SEGMENT_HEADER.length));
}

export function checkSegmentFormat(header: Buffer, path: string): void {
  if (header.length < SEGMENT_HEADER.length || header.toString('latin1', 0, MAGIC.length) !== MAGIC) return;
  const format = header.readUInt32LE(MAGIC.length);
  if (format > SPOOL_FORMAT) {
    throw new UserError(
      `${path} has spool format ${format}, and this Spanwake reads up to ${SPOOL_FORMAT}. Upgrade Spanwake.`,
    );
  }
}
