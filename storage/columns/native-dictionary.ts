import type { ByteWriter } from '../../model/bytes/byte-writer.js';

/** A LowCardinality column of the Native format begins with this, before even the lengths of an array around it. */
export const DICTIONARY_VERSION = 1;

/** Two flags: the dictionary comes with the block, and replaces any earlier one. */
const OWN_DICTIONARY = 0x600;
const [BYTE_INDEXES, WIDE_INDEXES] = [0, 2];

/** Writes all that comes between the version and the indexes. True when an index is then one byte, and not four. */
export function writeDictionary(out: ByteWriter, indexOfValue: Map<string, number>, indexCount: number): boolean {
  const narrow = indexOfValue.size <= 256;
  out.uint64(OWN_DICTIONARY | (narrow ? BYTE_INDEXES : WIDE_INDEXES));
  out.uint64(indexOfValue.size);
  for (const value of indexOfValue.keys()) out.string(value);
  out.uint64(indexCount);
  return narrow;
}
