import { UserError } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/scanner.js';

/** Just under the longest string that Node can hold. */
const MOST_OBJECT_MIB = 500;
const [NEWLINE, SPACE, BACKSLASH, COMMA, COLON] = Buffer.from('\n \\,:');
/** What may stand between objects, besides white space: a list's punctuation and byte order marks. */
const BETWEEN = new Set(Buffer.from('[],\uFEFF'));

export type Piece = { line: number; bytes: Buffer } | { line: number; problem: string };

/**
 * Cuts a stream into its outermost JSON objects, whether they stand one to a line, are indented, or make up a list.
 * It only matches brackets, and finds its feet again after a line that is cut off or is not JSON.
 */
export class JsonSplitter {
  private line = 1;
  private startLine = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private inJunk = false;
  /** The last byte outside a string that was not white space, and the last byte of all. */
  private lastToken = 0;
  private lastByte = 0;
  private held: Buffer[] = [];
  private heldBytes = 0;

  push(chunk: Buffer): Piece[] {
    const pieces: Piece[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (this.inString && !this.escaped) at = endOfPlainText(chunk, at);
      const byte = chunk[at];
      if (byte === NEWLINE) {
        if (this.inString) this.giveUp(chunk.subarray(start, at), pieces);
        this.inJunk = false;
        this.line++;
      } else if (this.inString) {
        if (byte === QUOTE && !this.escaped) this.inString = false;
        this.escaped = byte === BACKSLASH && !this.escaped;
      } else if (byte > SPACE && !this.inJunk) {
        const startsLine = (at > 0 ? chunk[at - 1] : this.lastByte) === NEWLINE;
        if (byte === OPEN_OBJECT && startsLine && this.depth > 0 && !this.awaitsValue()) {
          this.giveUp(chunk.subarray(start, at), pieces);
        }
        if (this.depth === 0) start = at;
        if (this.token(byte, pieces))
          pieces.push({ line: this.startLine, bytes: this.take(chunk.subarray(start, at + 1)) });
      }
    }
    this.lastByte = chunk.at(-1) ?? this.lastByte;
    if (this.depth > 0) this.hold(chunk.subarray(start));
    return pieces;
  }

  end(): Piece[] {
    const pieces: Piece[] = [];
    if (this.depth > 0) this.giveUp(Buffer.alloc(0), pieces);
    return pieces;
  }

  /** Says whether the byte completes an object. */
  private token(byte: number, pieces: Piece[]): boolean {
    this.lastToken = byte;
    if (this.depth === 0) {
      this.startLine = this.line;
      if (byte === OPEN_OBJECT) this.depth = 1;
      else this.inJunk = !BETWEEN.has(byte);
      if (this.inJunk) pieces.push({ line: this.line, problem: 'not a JSON object' });
    } else if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) return --this.depth === 0;
    return false;
  }

  private awaitsValue(): boolean {
    return this.lastToken === OPEN_ARRAY || this.lastToken === COMMA || this.lastToken === COLON;
  }

  /** Drops an object that never closes, but not the whole lines that it swallowed. */
  private giveUp(rest: Buffer, pieces: Piece[]): void {
    const bytes = this.take(rest);
    for (let start = 0, line = this.startLine; start < bytes.length; line++) {
      const end = (bytes.indexOf(NEWLINE, start) + 1 || bytes.length + 1) - 1;
      const text = bytes.subarray(start, end);
      if (start === 0) pieces.push({ line, problem: 'the JSON is cut off' });
      else if (text[0] === OPEN_OBJECT) pieces.push({ line, bytes: text });
      start = end + 1;
    }
    this.depth = 0;
    this.inString = this.escaped = false;
  }

  private hold(bytes: Buffer): void {
    this.held.push(bytes);
    this.heldBytes += bytes.length;
    if (this.heldBytes > mebibytes(MOST_OBJECT_MIB)) {
      throw new UserError(
        `The JSON object on line ${this.startLine} is over ${MOST_OBJECT_MIB} MiB. Write it as smaller objects, one to a line.`,
      );
    }
  }

  private take(rest: Buffer): Buffer {
    const bytes = this.held.length > 0 ? Buffer.concat([...this.held, rest]) : rest;
    this.held = [];
    this.heldBytes = 0;
    return bytes;
  }
}

/** The next byte that matters inside a string, or else the chunk's last. */
function endOfPlainText(chunk: Buffer, from: number): number {
  let at = from;
  for (const last = chunk.length - 1; at < last; at++) {
    const byte = chunk[at];
    if (byte === QUOTE || byte === BACKSLASH || byte === NEWLINE) break;
  }
  return at;
}
