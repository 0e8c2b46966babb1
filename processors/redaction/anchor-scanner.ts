import type { Source } from '../../model/bytes/source.js';

interface Anchor {
  bytes: Buffer;
  /** Where in the anchor the three bytes that led here begin. */
  offset: number;
  bit: number;
}

/** Setting this bit in each byte ignores the case of letters. It confuses some punctuation, which only costs a look. */
const FOLD = 0x20;

function slotOf(threeBytes: number): number {
  return Math.imul((threeBytes & 0xffffff) | 0x202020, 0x9e3779b1) >>> 16;
}

/**
 * Finds which of some groups of short literals occur in a range of bytes. Nearly all text holds no secret, and this
 * shows that several times faster than a regular expression can, without decoding it: it looks up three bytes at
 * every second position.
 */
export class AnchorScanner {
  private readonly used = new Uint8Array(1 << 16);
  private readonly anchors = new Map<number, Anchor[]>();

  /** At most 31 groups, of literals of three bytes or more. */
  constructor(groups: string[][]) {
    groups.forEach((literals, index) => {
      for (const literal of literals) {
        const bytes = Buffer.from(literal);
        const bit = 1 << index;
        if (bytes.length === 3) {
          this.add(bytes.readUIntLE(0, 3), { bytes, offset: 0, bit });
          for (let next = 0; next < 256; next++)
            this.add(bytes.readUInt16LE(1) | (next << 16), { bytes, offset: 1, bit });
        } else {
          // The end of an anchor is its rarest part.
          for (const offset of [bytes.length - 4, bytes.length - 3])
            this.add(bytes.readUIntLE(offset, 3), { bytes, offset, bit });
        }
      }
    });
  }

  /** A bit for each group that has a literal in the range. One that ends within the last two bytes may be missed. */
  scan(source: Source, start: number, end: number): number {
    const { used } = this;
    const { view } = source;
    let found = 0;
    for (let at = start; at <= end - 4; at += 2) {
      const slot = slotOf(view.getInt32(at, true));
      if (used[slot] !== 0) found |= this.confirm(source.buffer, at, slot);
    }
    return found;
  }

  private confirm(buffer: Buffer, at: number, slot: number): number {
    let found = 0;
    for (const { bytes, offset, bit } of this.anchors.get(slot) as Anchor[]) {
      let index = 0;
      while (index < bytes.length && (buffer[at - offset + index] | FOLD) === (bytes[index] | FOLD)) index++;
      if (index === bytes.length) found |= bit;
    }
    return found;
  }

  private add(threeBytes: number, anchor: Anchor): void {
    const slot = slotOf(threeBytes);
    this.used[slot] = 1;
    this.anchors.set(slot, [...(this.anchors.get(slot) ?? []), anchor]);
  }
}
