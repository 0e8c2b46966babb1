import { Source } from './source.js';

/** Up to this many bytes, a loop is faster than a call into the runtime. */
const SHORT = 96;

/** A growing buffer of little-endian values and varint-prefixed strings, as RowBinary and protobuf both use. */
export class ByteWriter {
  length = 0;
  source: Source;
  private buffer: Buffer;
  private view: DataView;

  constructor(memory: Buffer = Buffer.allocUnsafe(1024)) {
    this.source = new Source(memory);
    this.buffer = this.source.buffer;
    this.view = this.source.view;
  }

  /** What has been written. It shares memory with the writer. */
  bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count > this.buffer.length) this.grow(count);
  }

  uint8(value: number): void {
    this.reserve(1);
    this.buffer[this.length++] = value;
  }

  uint32(value: number): void {
    this.reserve(4);
    this.view.setUint32(this.length, value, true);
    this.length += 4;
  }

  /** A whole number from 0 to 2^53. */
  uint64(value: number): void {
    this.uint32(value >>> 0);
    this.uint32(Math.floor(value / 2 ** 32));
  }

  bigUint64(value: bigint): void {
    this.reserve(8);
    this.view.setBigUint64(this.length, value, true);
    this.length += 8;
  }

  float64(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  /** A whole number from 0 to 2^32. */
  varint(value: number): void {
    this.reserve(5);
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.buffer[this.length++] = rest | 128;
    this.buffer[this.length++] = rest;
  }

  /** Starts a length-prefixed value whose size is not yet known. Pass the result to `close`. */
  open(): number {
    this.reserve(4);
    this.length += 4;
    return this.length;
  }

  /** Fills in the prefix, as a varint padded to four bytes, so that the value need not move. */
  close(start: number): void {
    const size = this.length - start;
    const spread = (size & 0x7f) | ((size & 0x3f80) << 1) | ((size & 0x1fc000) << 2) | ((size & 0xfe00000) << 3);
    this.view.setInt32(start - 4, spread | 0x808080, true);
  }

  /** Copies a range, with no prefix. */
  copy(source: Source, start: number, end: number): void {
    const size = end - start;
    this.reserve(size);
    let to = this.length;
    this.length += size;
    if (size > SHORT) {
      this.buffer.set(source.range(start, end), to);
    } else if (size >= 4) {
      const { view } = this;
      for (let from = start; from < end - 4; from += 4, to += 4)
        view.setInt32(to, source.view.getInt32(from, true), true);
      view.setInt32(this.length - 4, source.view.getInt32(end - 4, true), true);
    } else {
      for (let from = start; from < end; from++) this.buffer[to++] = source.buffer[from];
    }
  }

  append(source: Source): void {
    this.copy(source, 0, source.buffer.length);
  }

  raw(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** ASCII text, with no prefix. */
  ascii(text: string): void {
    this.reserve(text.length);
    const { buffer, length } = this;
    for (let index = 0; index < text.length; index++) buffer[length + index] = text.charCodeAt(index);
    this.length += text.length;
  }

  /** Length-prefixed UTF-8. Half a surrogate pair becomes U+FFFD. */
  string(text: string): void {
    if (text.length > SHORT || !this.shortAscii(text)) {
      const start = this.open();
      this.utf8(text);
      this.close(start);
    }
  }

  /** UTF-8, with no prefix. */
  utf8(text: string): void {
    this.reserve(text.length * 3);
    this.length += this.buffer.write(text, this.length);
  }

  private shortAscii(text: string): boolean {
    const size = text.length;
    this.reserve(size + 1);
    const { buffer } = this;
    const start = this.length + 1;
    let seen = 0;
    for (let index = 0; index < size; index++) {
      const code = text.charCodeAt(index);
      seen |= code;
      buffer[start + index] = code;
    }
    if (seen > 127) return false;
    buffer[start - 1] = size;
    this.length = start + size;
    return true;
  }

  private grow(count: number): void {
    const larger = Buffer.allocUnsafe(Math.max(this.buffer.length * 2, this.length + count));
    this.buffer.copy(larger, 0, 0, this.length);
    this.source = new Source(larger);
    this.buffer = larger;
    this.view = this.source.view;
  }
}
