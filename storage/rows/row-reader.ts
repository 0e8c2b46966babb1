import protobuf from 'protobufjs/minimal.js';
import { strings } from '../../model/bytes/interner.js';
import { NO_BYTES, Source } from '../../model/bytes/source.js';

export interface Range {
  start: number;
  end: number;
}

/** Reads RowBinary, whose varints and little-endian numbers are those of protobuf. */
export class RowReader extends protobuf.Reader {
  source: Source;

  constructor(bytes?: Buffer) {
    super(bytes ?? NO_BYTES.buffer);
    this.source = bytes ? new Source(bytes) : NO_BYTES;
  }

  /** Turns the reader to another range. */
  point(source: Source, start: number, end: number): this {
    this.source = source;
    this.buf = source.buffer;
    this.pos = start;
    this.len = end;
    return this;
  }

  get done(): boolean {
    return this.pos >= this.len;
  }

  byte(): number {
    return this.source.view.getUint8(this.pos++);
  }

  /** The inherited reader serves every subclass, so V8 cannot make it fast for one. Most counts are one byte. */
  override uint32(): number {
    const first = this.source.buffer[this.pos];
    if (!(first < 128)) return super.uint32();
    this.pos++;
    return first;
  }

  override fixed32(): number {
    return this.source.view.getUint32((this.pos += 4) - 4, true);
  }

  /** A UInt64 that is known to be under 2^53. */
  whole64(): number {
    return this.fixed32() + this.fixed32() * 2 ** 32;
  }

  /** Nanoseconds as milliseconds, to the microsecond. 2^32 is 4,294,967 thousands and 296, which keeps this exact. */
  nanosecondsAsMs(): number {
    const low = this.fixed32();
    const high = this.fixed32();
    return (high * 4_294_967 + Math.floor((high * 296 + low) / 1000)) / 1000;
  }

  float64(): number {
    this.skip(8);
    return this.source.view.getFloat64(this.pos - 8, true);
  }

  big64(): bigint {
    this.skip(8);
    return this.source.view.getBigUint64(this.pos - 8, true);
  }

  /** Steps over a String, and returns where it started. It ends at `pos`. */
  take(): number {
    const size = this.uint32();
    this.skip(size);
    return this.pos - size;
  }

  /** Where in `source` the next String lies. */
  range(): Range {
    return { start: this.take(), end: this.pos };
  }

  text(): string {
    return strings.get(this.source, this.take(), this.pos);
  }

  /** A FixedString of hex digits that other rows are likely to have too. It is empty when it is all zero bytes. */
  sharedId(size: 16 | 32): string {
    const at = (this.pos += size) - size;
    return this.source.buffer[at] === 0 ? '' : strings.get(this.source, at, this.pos);
  }

  /** A record's own id, which never repeats. */
  spanId(): string {
    const { buffer } = this.source;
    const at = (this.pos += 16) - 16;
    // prettier-ignore
    return String.fromCharCode(
      buffer[at], buffer[at + 1], buffer[at + 2], buffer[at + 3], buffer[at + 4], buffer[at + 5],
      buffer[at + 6], buffer[at + 7], buffer[at + 8], buffer[at + 9], buffer[at + 10], buffer[at + 11],
      buffer[at + 12], buffer[at + 13], buffer[at + 14], buffer[at + 15],
    );
  }

  list<T>(readItem: (index: number) => T): T[] {
    const items: T[] = [];
    for (let index = 0, count = this.uint32(); index < count; index++) items.push(readItem(index));
    return items;
  }
}
