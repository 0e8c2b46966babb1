// Writers of single RowBinary values, for rows that are described by a table of columns.
import type { ByteWriter } from '../../model/bytes/byte-writer.js';

export type ValueWriter<T> = (out: ByteWriter, value: T) => void;

export const string: ValueWriter<string | undefined> = (out, value) => out.string(value ?? '');
export const bool: ValueWriter<boolean | undefined> = (out, value) => out.uint8(value ? 1 : 0);
export const float64: ValueWriter<number> = (out, value) => out.float64(value);
export const uint32: ValueWriter<number> = (out, value) => out.uint32(Math.min(value, 0xffffffff));
export const uint64: ValueWriter<number> = (out, value) => out.uint64(Math.min(value, Number.MAX_SAFE_INTEGER));
/** Milliseconds as a DateTime64(6). */
export const time: ValueWriter<number> = (out, ms) => out.uint64(Math.max(0, Math.round(ms * 1000)));

/** A number that is not finite is unknown too, so that every sum stays finite. */
export function nullable(write: ValueWriter<number>): ValueWriter<number | undefined> {
  return (out, value) => {
    const known = Number.isFinite(value);
    out.uint8(known ? 0 : 1);
    if (known) write(out, value as number);
  };
}

export function array<T>(write: ValueWriter<T>): ValueWriter<readonly T[]> {
  return (out, items) => {
    out.varint(items.length);
    for (const item of items) write(out, item);
  };
}

/** Column names, each with how a row's value for it is written. */
export type Columns<Row> = Record<string, ValueWriter<Row>>;

/** The parallel arrays of a Nested column. They are written one after another, so the first works out the items. */
export function nested<Row, Item>(
  name: string,
  itemsOf: (row: Row) => readonly Item[],
  fields: Columns<Item>,
): Columns<Row> {
  let items: readonly Item[] = [];
  const entries = Object.entries(fields).map(([field, write], index): [string, ValueWriter<Row>] => {
    const writeAll = array(write);
    return [`${name}.${field}`, (out, row) => writeAll(out, index === 0 ? (items = itemsOf(row)) : items)];
  });
  return Object.fromEntries(entries);
}
