// Columns that are filled value by value, and written in ClickHouse's Native format. Each type is a class with an `add`
// of its own, so that V8 sees one class at every call.
import { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { Outcome } from '../../model/vocabulary.js';
import { DICTIONARY_VERSION, writeDictionary } from '../columns/native-dictionary.js';
import { OUTCOME_TYPE, outcomeNumber } from '../schema/outcome-type.js';

export interface Column {
  readonly type: string;
  /** How many dictionaries it has, its fields' included. */
  readonly dictionaries: number;
  /** Writes what was added, and forgets it. */
  drain(out: ByteWriter): void;
}

/** A row may leave such a column out. */
export interface BlankableColumn extends Column {
  addBlank(): void;
}

export type Fields = Record<string, Column>;

const FIRST_BYTES = 64;
const stream = (): ByteWriter => new ByteWriter(Buffer.allocUnsafe(FIRST_BYTES));

function drain(from: ByteWriter, out: ByteWriter): void {
  out.raw(from.bytes());
  from.length = 0;
}

export function drainBlock(out: ByteWriter, columns: Fields, rows: number): void {
  out.varint(Object.keys(columns).length);
  out.varint(rows);
  for (const [name, column] of Object.entries(columns)) {
    out.string(name);
    out.string(column.type);
    for (let count = column.dictionaries; count > 0; count--) out.uint64(DICTIONARY_VERSION);
    column.drain(out);
  }
}

abstract class PlainColumn implements BlankableColumn {
  readonly type: string;
  readonly dictionaries: number = 0;
  protected readonly values = stream();
  private readonly blankBytes: number;

  constructor(type: string, blankBytes: number) {
    this.type = type;
    this.blankBytes = blankBytes;
  }

  addBlank(): void {
    for (let count = this.blankBytes; count > 0; count--) this.values.uint8(0);
  }

  drain(out: ByteWriter): void {
    drain(this.values, out);
  }
}

export class Texts extends PlainColumn {
  constructor() {
    super('String', 1);
  }

  add(text: string | undefined): void {
    this.values.string(text ?? '');
  }
}

export class Flags extends PlainColumn {
  constructor() {
    super('Bool', 1);
  }

  add(flag: boolean | undefined): void {
    this.values.uint8(flag ? 1 : 0);
  }
}

export class Outcomes extends PlainColumn {
  constructor() {
    super(OUTCOME_TYPE, 1);
  }

  add(outcome: Outcome): void {
    this.values.uint8(outcomeNumber(outcome));
  }

  override addBlank(): void {
    this.add('unknown');
  }
}

export class Wholes32 extends PlainColumn {
  constructor(type = 'UInt32') {
    super(type, 4);
  }

  add(value: number): void {
    this.values.uint32(Math.min(value, 0xffffffff));
  }
}

export class Wholes64 extends PlainColumn {
  constructor(type = 'UInt64') {
    super(type, 8);
  }

  add(value: number): void {
    this.values.uint64(value);
  }
}

export class Floats extends PlainColumn {
  constructor() {
    super('Float64', 8);
  }

  add(value: number): void {
    this.values.float64(value);
  }
}

/** Takes lower-case hex, and keeps its eight bytes. */
export class SpanIds extends PlainColumn {
  constructor() {
    super('FixedString(8)', 8);
  }

  add(id: string): void {
    this.values.uint32(fourBytes(id, 0));
    this.values.uint32(fourBytes(id, 8));
  }
}

function fourBytes(hex: string, start: number): number {
  let bytes = 0;
  for (let index = 0; index < 8; index++) {
    const code = hex.charCodeAt(start + index);
    bytes |= ((code & 15) + (code >> 6) * 9) << ((index ^ 1) * 4);
  }
  return bytes;
}

/** A number that is not finite is unknown too, so that every sum stays finite. */
export class Optionals extends PlainColumn {
  private readonly unknown = stream();
  private readonly whole: boolean;

  constructor(type: 'UInt64' | 'Float64') {
    super(`Nullable(${type})`, 8);
    this.whole = type === 'UInt64';
  }

  add(value: number | undefined): void {
    if (value === undefined || !Number.isFinite(value)) return this.addBlank();
    this.unknown.uint8(0);
    if (this.whole) this.values.uint64(Math.min(value, Number.MAX_SAFE_INTEGER));
    else this.values.float64(value);
  }

  override addBlank(): void {
    this.unknown.uint8(1);
    this.values.float64(0);
  }

  override drain(out: ByteWriter): void {
    drain(this.unknown, out);
    super.drain(out);
  }
}

/** Text that repeats. */
export class Labels implements BlankableColumn {
  readonly type = 'LowCardinality(String)';
  readonly dictionaries = 1;
  private readonly indexOfValue = new Map<string, number>();
  private readonly indexes = stream();
  private last = '';
  private lastIndex = -1;

  add(text = ''): void {
    if (text !== this.last || this.lastIndex < 0) {
      let index = this.indexOfValue.get(text);
      if (index === undefined) this.indexOfValue.set(text, (index = this.indexOfValue.size));
      this.last = text;
      this.lastIndex = index;
    }
    this.indexes.uint32(this.lastIndex);
  }

  addBlank(): void {
    this.add('');
  }

  drain(out: ByteWriter): void {
    const { length, source } = this.indexes;
    if (length === 0) return;
    const narrow = writeDictionary(out, this.indexOfValue, length / 4);
    if (narrow) {
      for (let at = 0; at < length; at += 4) source.buffer[at >> 2] = source.buffer[at];
      this.indexes.length = length / 4;
    }
    drain(this.indexes, out);
    this.indexOfValue.clear();
    this.lastIndex = -1;
  }
}

export class Tuples implements Column {
  readonly type: string;
  readonly dictionaries: number;
  private readonly fields: Column[];

  constructor(fields: Fields) {
    const declared = Object.entries(fields).map(([name, { type }]) => `${name} ${type}`);
    this.type = `Tuple(${declared.join(', ')})`;
    this.fields = Object.values(fields);
    this.dictionaries = this.fields.reduce((sum, field) => sum + field.dictionaries, 0);
  }

  drain(out: ByteWriter): void {
    for (const field of this.fields) field.drain(out);
  }
}

/** It holds each row's length. The items are added to their own column. */
export class Lists implements BlankableColumn {
  readonly type: string;
  readonly dictionaries: number;
  private readonly items: Column;
  private readonly ends = stream();
  private end = 0;

  constructor(items: Column, type = `Array(${items.type})`) {
    this.type = type;
    this.dictionaries = items.dictionaries;
    this.items = items;
  }

  add(length: number): void {
    this.ends.uint64((this.end += length));
  }

  addBlank(): void {
    this.add(0);
  }

  drain(out: ByteWriter): void {
    drain(this.ends, out);
    this.end = 0;
    this.items.drain(out);
  }
}
