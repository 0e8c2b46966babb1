// A frame is one request's rows, ready to insert: [size][CRC-32] and then sections of [table][month][rows][size][bytes].
import { crc32 } from 'node:zlib';

export const SPOOLED_TABLES = ['records', 'metric_points', 'links'] as const;
export type SpooledTable = (typeof SPOOLED_TABLES)[number];

/** RowBinary rows for one partition of one table. */
export interface Section {
  table: SpooledTable;
  /** Months since the year 0. */
  month: number;
  rows: number;
  bytes: Buffer;
}

const FRAME_HEADER = 8;
const SECTION_HEADER = 13;

export function encodeFrame(sections: Section[]): Buffer {
  const size = sections.reduce((sum, { bytes }) => sum + SECTION_HEADER + bytes.length, 0);
  const frame = Buffer.allocUnsafe(FRAME_HEADER + size);
  let at = FRAME_HEADER;
  for (const { table, month, rows, bytes } of sections) {
    at = frame.writeUInt8(SPOOLED_TABLES.indexOf(table), at);
    at = frame.writeUInt32LE(month, at);
    at = frame.writeUInt32LE(rows, at);
    at = frame.writeUInt32LE(bytes.length, at);
    at += bytes.copy(frame, at);
  }
  frame.writeUInt32LE(size, 0);
  frame.writeUInt32LE(crc32(frame.subarray(FRAME_HEADER)), 4);
  return frame;
}

/** Reads frames up to the first that is cut short or damaged, and says how many bytes are left unread. */
export function decodeFrames(bytes: Buffer): { frames: Section[][]; unread: number } {
  const frames: Section[][] = [];
  let at = 0;
  while (at + FRAME_HEADER <= bytes.length) {
    const size = bytes.readUInt32LE(at);
    const payload = bytes.subarray(at + FRAME_HEADER, at + FRAME_HEADER + size);
    if (size === 0 || payload.length < size || crc32(payload) !== bytes.readUInt32LE(at + 4)) break;
    frames.push(decodeSections(payload));
    at += FRAME_HEADER + size;
  }
  return { frames, unread: bytes.length - at };
}

function decodeSections(payload: Buffer): Section[] {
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
