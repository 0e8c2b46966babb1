// A frame is one request's rows, ready to insert: [size][CRC-32] and then sections of [table][month][rows][size][bytes].
import { crc32 } from 'node:zlib';
import { borrow } from '../../model/bytes/buffer-pool.js';
import { ByteWriter } from '../../model/bytes/byte-writer.js';

export const SPOOLED_TABLES = ['records', 'metric_points', 'links'] as const;
export type SpooledTable = (typeof SPOOLED_TABLES)[number];

/** Rows for one partition of one table: columns for records, and RowBinary for the others. */
export interface Section {
  table: SpooledTable;
  /** Months since the year 0. */
  month: number;
  rows: number;
  bytes: Buffer;
}

const FRAME_HEADER = 8;
const SECTION_HEADER = 13;
export const LEAST_FRAME_BYTES = FRAME_HEADER + 1;
/** Stands where a section has its table. */
const PADDING = 0xff;

/** A section as it is written: its bytes are those of its pieces. */
export type SectionDraft = Omit<Section, 'bytes'> & { pieces: ByteWriter[] };

/** The frame is in borrowed memory. */
export function encodeFrame(sections: SectionDraft[]): Buffer {
  const sizes = sections.map(({ pieces }) => pieces.reduce((sum, piece) => sum + piece.length, 0));
  const size = sizes.reduce((sum, each) => sum + SECTION_HEADER + each, 0);
  const out = new ByteWriter(borrow(FRAME_HEADER + size));
  out.length = FRAME_HEADER;
  sections.forEach(({ table, month, rows, pieces }, index) => {
    out.uint8(SPOOLED_TABLES.indexOf(table));
    for (const value of [month, rows, sizes[index]]) out.uint32(value);
    for (const piece of pieces) out.copy(piece.source, 0, piece.length);
  });
  return withHeader(out.bytes());
}

/** A frame of this size that holds no rows. */
export function paddingFrame(size: number): Buffer {
  return withHeader(Buffer.alloc(size, PADDING));
}

export function isPadding(frame: Buffer): boolean {
  return frame[FRAME_HEADER] === PADDING;
}

function withHeader(frame: Buffer): Buffer {
  frame.writeUInt32LE(frame.length - FRAME_HEADER, 0);
  frame.writeUInt32LE(crc32(frame.subarray(FRAME_HEADER)), 4);
  return frame;
}

/** The bytes that a frame at this place says it has, unless there are not that many. */
export function frameAt(bytes: Buffer, at: number): Buffer | undefined {
  if (at + FRAME_HEADER >= bytes.length) return undefined;
  const end = at + FRAME_HEADER + bytes.readUInt32LE(at);
  return end <= bytes.length ? bytes.subarray(at, end) : undefined;
}

export function isIntact(frame: Buffer): boolean {
  return frame.length > FRAME_HEADER && crc32(frame.subarray(FRAME_HEADER)) === frame.readUInt32LE(4);
}

export function sectionsOf(frame: Buffer): Section[] {
  const payload = frame.subarray(FRAME_HEADER);
  const sections: Section[] = [];
  for (let at = 0; at < payload.length;) {
    const end = at + SECTION_HEADER + payload.readUInt32LE(at + 9);
    sections.push({
      table: SPOOLED_TABLES[payload[at]],
      month: payload.readUInt32LE(at + 1),
      rows: payload.readUInt32LE(at + 5),
      bytes: payload.subarray(at + SECTION_HEADER, end),
    });
    at = end;
  }
  return sections;
}
