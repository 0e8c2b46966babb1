import type { Source } from '../../model/bytes/source.js';

interface Anchor {
  /** With `FOLD` set in each. */
  bytes: Uint8Array;
  /** Where in the anchor the three bytes that led here begin. */
  offset: number;
  bit: number;
}

/** Setting this bit in each byte ignores the case of letters. It confuses some punctuation, which only costs a look. */
const FOLD = 0x20;
/** The characters of English and of JSON, commonest last. Any other is rare. */
const BY_FREQUENCY = 'vbpy:gfwmucdl"rhsnioate ';

function slotOf(threeBytes: number): number {
  // The multiplier's shift drops a fourth byte.
  return Math.imul(threeBytes | 0x202020, 0x3779b100) >>> 14;
}

/**
 * Finds short literals in a range of bytes. Nearly all text holds no secret, and this shows that several times faster
 * than a regular expression can, without decoding it: it looks up three bytes at every second position.
 */
export class AnchorScanner {
  /** A bit for each group that has a literal where `next` last stopped. */
  groups = 0;
  /** For each slot, its place in `anchors`, or 0. */
  private readonly slots = new Uint8Array(1 << 18);
  private readonly anchors: Anchor[][] = [[]];

  /** At most 31 groups, of literals of three bytes or more. */
  constructor(groups: string[][]) {
    const bySlot = new Map<number, Anchor[]>();
    groups.forEach((literals, index) => {
      for (const literal of literals) {
        const bytes = Buffer.from(literal).map((byte) => byte | FOLD);
        for (const offset of [rarestOffset(literal, 0), rarestOffset(literal, 1)]) {
          const anchor = { bytes, offset, bit: 1 << index };
          for (const slot of slotsOf(anchor)) bySlot.set(slot, [...(bySlot.get(slot) ?? []), anchor]);
        }
      }
    });
    for (const [slot, anchors] of bySlot) {
      const isSame = (list: Anchor[]): boolean =>
        list.length === anchors.length && list.every((a) => anchors.includes(a));
      const known = this.anchors.findIndex(isSame);
      this.slots[slot] = known < 0 ? this.anchors.push(anchors) - 1 : known;
    }
    if (this.anchors.length > 256) throw new Error('There are too many anchors for one scanner.');
  }

  /** A place within the next literal, or -1. One that ends within the last two bytes may be missed. */
  next(source: Source, from: number, end: number): number {
    const { view, buffer } = source;
    for (let at = this.skip(view, from, end); at <= end - 4; at = this.skip(view, at + 2, end)) {
      this.groups = this.confirm(buffer, at, this.slots[slotOf(view.getInt32(at, true))]);
      if (this.groups !== 0) return at;
    }
    return -1;
  }

  /** Nearly all the time is spent here, so it takes four places at a turn. */
  private skip(view: DataView, from: number, end: number): number {
    const { slots } = this;
    let at = from;
    for (const last = end - 10; at <= last; at = (at + 8) | 0) {
      const first = slots[slotOf(view.getInt32(at, true))] | slots[slotOf(view.getInt32((at + 2) | 0, true))];
      const second =
        slots[slotOf(view.getInt32((at + 4) | 0, true))] | slots[slotOf(view.getInt32((at + 6) | 0, true))];
      if ((first | second) !== 0) break;
    }
    while (at <= end - 4 && slots[slotOf(view.getInt32(at, true))] === 0) at += 2;
    return at;
  }

  private confirm(buffer: Buffer, at: number, list: number): number {
    let found = 0;
    for (const { bytes, offset, bit } of this.anchors[list]) {
      const start = at - offset;
      if (start < 0 || start + bytes.length > buffer.length) continue;
      let index = 0;
      while (index < bytes.length && (buffer[start + index] | FOLD) === bytes[index]) index++;
      if (index === bytes.length) found |= bit;
    }
    return found;
  }
}

/** A literal can begin at an even or an odd position, so it is filed under its rarest three bytes of each parity. */
function rarestOffset(literal: string, parity: number): number {
  const commonness = (offset: number): number =>
    [...literal.toLowerCase().slice(offset, offset + 3)].reduce((sum, each) => sum + BY_FREQUENCY.indexOf(each), 0);
  let rarest = parity;
  for (let offset = parity; offset + 3 <= literal.length; offset += 2)
    if (commonness(offset) < commonness(rarest)) rarest = offset;
  return rarest;
}

/** Where the literal has only two bytes left, any third will do. */
function slotsOf({ bytes, offset }: Anchor): Set<number> {
  const thirds = offset + 2 < bytes.length ? [bytes[offset + 2]] : Array.from({ length: 256 }, (_, byte) => byte);
  return new Set(thirds.map((third) => slotOf(bytes[offset] | (bytes[offset + 1] << 8) | (third << 16))));
}
