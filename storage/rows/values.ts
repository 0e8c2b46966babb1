// Writers of single RowBinary values.
import type { ByteWriter } from '../../model/bytes/byte-writer.js';

export type ValueWriter<T> = (out: ByteWriter, value: T) => void;

export const float64: ValueWriter<number> = (out, value) => out.float64(value);
export const uint64: ValueWriter<number> = (out, value) => out.uint64(Math.min(value, Number.MAX_SAFE_INTEGER));

/** A number that is not finite is unknown too, so that every sum stays finite. */
export function nullable(write: ValueWriter<number>): ValueWriter<number | undefined> {
  return (out, value) => {
    const known = Number.isFinite(value);
    out.uint8(known ? 0 : 1);
    if (known) write(out, value as number);
  };
}
