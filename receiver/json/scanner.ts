import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import { Source } from '../../model/bytes/source.js';
import { Refusal } from '../../model/errors.js';
import { MOST_NESTING } from '../../model/limits.js';
import { tooDeep } from '../protobuf/attributes.js';

const code = (character: string): number => character.charCodeAt(0);
export const QUOTE = code('"');
export const OPEN_OBJECT = code('{');
export const CLOSE_OBJECT = code('}');
export const OPEN_ARRAY = code('[');
export const CLOSE_ARRAY = code(']');
const BACKSLASH = code('\\');
const COMMA = code(',');
const COLON = code(':');
const SPACE = code(' ');

/** One level of a map takes four of JSON. The rest is room for the envelope. */
const MOST_JSON_DEPTH = MOST_NESTING * 4 + 24;
const LITERAL = /^(?:null|true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN|-?Infinity)$/;
const ESCAPES = new Uint8Array(256);
for (const [letter, meaning] of ['""', '\\\\', '//', 'b\b', 'f\f', 'n\n', 'r\r', 't\t'])
  ESCAPES[code(letter)] = code(meaning);

/**
 * Reads JSON tokens from bytes. `JSON.parse` would round nanosecond times that are sent as numbers, and would make
 * an object for every attribute.
 */
export class JsonScanner {
  readonly source: Source;
  pos = 0;
  depth = 0;
  /** The last token: a literal, or a string without its quotes. */
  start = 0;
  end = 0;
  escaped = false;
  private readonly buffer: Buffer;

  constructor(bytes: Buffer) {
    this.source = new Source(bytes);
    this.buffer = bytes;
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) this.pos = 3;
  }

  /** The next byte that is not white space, or -1 at the end. */
  peek(): number {
    const { buffer } = this;
    for (; this.pos < buffer.length; this.pos++) if (buffer[this.pos] > SPACE) return buffer[this.pos];
    return -1;
  }

  /** Steps into the object or array at `pos`, and says whether it has a first item. */
  begin(close: number): boolean {
    if (++this.depth > MOST_JSON_DEPTH) throw tooDeep();
    this.pos++;
    return this.peek() !== close || this.more(close);
  }

  /** After an item: says whether another follows, and steps out when none does. */
  more(close: number): boolean {
    const next = this.peek();
    if (next !== COMMA && next !== close) throw this.fault(`"," or "${String.fromCharCode(close)}"`);
    this.pos++;
    if (next === close) this.depth--;
    return next === COMMA;
  }

  /** Steps over these bytes, four or more, if they come next. */
  skipExactly({ buffer: { length }, view: expected }: Source): boolean {
    if (this.peek() === -1 || this.pos + length > this.buffer.length) return false;
    const { pos } = this;
    const { view } = this.source;
    for (let at = 0; at < length - 4; at += 4)
      if (view.getInt32(pos + at, true) !== expected.getInt32(at, true)) return false;
    if (view.getInt32(pos + length - 4, true) !== expected.getInt32(length - 4, true)) return false;
    this.pos += length;
    return true;
  }

  /** Reads a key and its colon. The key is then the last token. */
  key(): void {
    if (this.peek() !== QUOTE) throw this.fault('a key in double quotes');
    this.string();
    if (this.peek() !== COLON) throw this.fault('":"');
    this.pos++;
  }

  /** Steps over the string at `pos`. With `out`, it also writes the string there as UTF-8. */
  string(out?: ByteWriter): void {
    const { buffer } = this;
    this.start = this.pos + 1;
    this.escaped = false;
    for (let from = this.start; ;) {
      const stop = this.nextQuoteOrBackslash(from);
      out?.copy(this.source, from, stop);
      if (buffer[stop] === QUOTE) {
        this.end = stop;
        this.pos = stop + 1;
        return;
      }
      this.escaped = true;
      const plain = ESCAPES[buffer[stop + 1]];
      if (plain) out?.uint8(plain);
      from = plain ? stop + 2 : this.unicodeEscapes(stop, out);
    }
  }

  /** Steps over the number, `true`, `false` or `null` at `pos`. It is checked when it is used. */
  literal(): void {
    const { buffer } = this;
    this.start = this.pos;
    this.escaped = false;
    for (; this.pos < buffer.length; this.pos++) {
      const byte = buffer[this.pos];
      if (byte <= SPACE || byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) break;
    }
    this.end = this.pos;
  }

  /** The last token as a string. */
  token(): string {
    const raw = this.buffer.toString('utf8', this.start, this.end);
    // eslint-disable-next-line no-control-regex
    return this.escaped ? (JSON.parse(`"${raw.replace(/[\0-\x1f]/g, ' ')}"`) as string) : raw;
  }

  skipValue(): void {
    const first = this.peek();
    if (first === QUOTE) return this.string();
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      const close = first === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
      for (let more = this.begin(close); more; more = this.more(close)) {
        if (first === OPEN_OBJECT) this.key();
        this.skipValue();
      }
      return;
    }
    this.literal();
    if (LITERAL.test(this.token())) return;
    this.pos = this.start;
    throw this.fault('a value');
  }

  fault(expected: string): Refusal {
    const found = this.pos < this.buffer.length ? `at byte ${this.pos}` : 'but the body ends';
    return new Refusal('bad-request', `The body is not valid JSON: expected ${expected} ${found}.`);
  }

  private nextQuoteOrBackslash(from: number): number {
    const { buffer, view } = this.source;
    let at = from;
    // Four bytes at a time: a byte that equals the one sought becomes zero, and a zero byte borrows in the subtraction.
    for (const last = buffer.length - 4; at <= last; at += 4) {
      const word = view.getInt32(at, true);
      const quotes = word ^ 0x22222222;
      const backslashes = word ^ 0x5c5c5c5c;
      const hits = (((quotes - 0x01010101) & ~quotes) | ((backslashes - 0x01010101) & ~backslashes)) & 0x80808080;
      if (hits !== 0) return at + ((31 - Math.clz32(hits & -hits)) >> 3);
    }
    for (; at < buffer.length; at++) if (buffer[at] === QUOTE || buffer[at] === BACKSLASH) return at;
    this.pos = buffer.length;
    throw this.fault('a closing quote');
  }

  /** Reads a run of \uXXXX escapes, together so that surrogate pairs meet, and returns where it ends. */
  private unicodeEscapes(start: number, out?: ByteWriter): number {
    const { buffer } = this;
    let text = '';
    let at = start;
    do {
      const digits = buffer.toString('latin1', at + 1, at + 6);
      if (!/^u[0-9a-fA-F]{4}$/.test(digits)) {
        this.pos = at;
        throw this.fault('a valid escape');
      }
      text += String.fromCharCode(parseInt(digits.slice(1), 16));
      at += 6;
    } while (buffer[at] === BACKSLASH && buffer[at + 1] === code('u'));
    out?.utf8(text);
    return at;
  }
}
