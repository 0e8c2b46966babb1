import protobuf from 'protobufjs/minimal.js';
import { hexOfEight } from '../../model/bytes/hex.js';
import { Interner, strings } from '../../model/bytes/interner.js';
import { Passages } from '../../model/bytes/passages.js';
import { Source } from '../../model/bytes/source.js';
import { MOST_ITEMS_IN_RECORD } from '../../model/limits.js';

/** A field's tag is its number times 8, plus one of these. */
export const VARINT = 0;
export const FIXED64 = 1;
export const BYTES = 2;
export const FIXED32 = 5;

/** Not part of OTLP: the JSON reader puts it in a record that it could not read, with the reason. */
export const REJECTION_TAG = (1000 << 3) | BYTES;

const traceIds = new Interner(({ buffer }, start, end) => buffer.toString('hex', start, end));

/** A protobuf reader that hands out positions, not copies. Each method takes the `end` of the enclosing message. */
export class Wire extends protobuf.Reader {
  readonly source: Source;
  readonly passages: Passages;
  private items = 0;

  constructor(bytes: Buffer) {
    super(bytes);
    this.source = new Source(bytes);
    this.passages = new Passages(this.source);
  }

  /** The next field's tag, or 0 at the end of the message. */
  next(end: number): number {
    if (this.pos === end) return 0;
    if (this.pos > end) throw new RangeError('a field runs past the end of its message');
    const tag = this.varint();
    if (tag < 8) throw new RangeError('a field has the number 0');
    return tag;
  }

  /** Reads a field's length, and returns where the field ends. */
  enter(end: number): number {
    const fieldEnd = this.varint() + this.pos;
    if (fieldEnd > end) throw new RangeError('a field runs past the end of its message');
    return fieldEnd;
  }

  /** Nearly every tag and length is one byte. */
  private varint(): number {
    const first = this.source.buffer[this.pos];
    if (!(first < 128)) return this.uint32();
    this.pos++;
    return first;
  }

  pass(tag: number): void {
    this.skipType(tag & 7);
  }

  /** Steps over a length-delimited field, and returns where it started. It ends at `pos`. */
  take(end: number): number {
    const fieldEnd = this.enter(end);
    const start = this.pos;
    this.pos = fieldEnd;
    return start;
  }

  text(end: number): string {
    const start = this.take(end);
    return strings.get(this.source, start, this.pos);
  }

  unsigned64(): bigint {
    this.skip(8);
    return this.source.view.getBigUint64(this.pos - 8, true);
  }

  /** A signed varint. It is a bigint only past 2^53. */
  integer(): number | bigint {
    const start = this.pos;
    const low = this.uint32();
    if (this.pos - start < 5) return low;
    this.pos = start;
    const whole = BigInt(this.int64().toString());
    return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
  }

  /** Hex, or empty for an id that is all zero or not `size` bytes long. */
  id(end: number, size: 8 | 16): string {
    const start = this.take(end);
    if (this.pos - start !== size) return '';
    const { view, buffer } = this.source;
    let bits = 0;
    for (let at = start; at < this.pos; at += 4) bits |= view.getInt32(at);
    if (bits === 0) return '';
    return size === 8 ? hexOfEight(buffer, start) : traceIds.get(this.source, start, this.pos);
  }

  /** Calls `read` at the start of each field with this tag, whatever order the message's fields are in. */
  each(start: number, end: number, wanted: number, read: (fieldEnd: number) => void): void {
    this.pos = start;
    for (let tag; (tag = this.next(end));) {
      if (tag === wanted) {
        const fieldEnd = this.enter(end);
        read(fieldEnd);
        this.pos = fieldEnd;
      } else this.pass(tag);
    }
  }

  beginRecord(): void {
    this.items = 0;
  }

  /** Two bytes on the wire can become a hundred in memory, so items are counted. */
  countItem(): void {
    if (++this.items > MOST_ITEMS_IN_RECORD) {
      throw new RangeError(`it has over ${MOST_ITEMS_IN_RECORD} attributes, events, links and nested values`);
    }
  }
}
