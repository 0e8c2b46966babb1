const MIB = 1024 * 1024;

/** The default cap on a request, after decompression. */
export const DEFAULT_REQUEST_MIB = 64;
/** Levels of arrays and maps in one attribute value. */
export const MOST_NESTING = 64;
/** Attributes, events, links and nested values in one record. */
export const MOST_ITEMS_IN_RECORD = 1_000_000;
/** Every stored row repeats its resource, so a request can grow as it is encoded. */
export const MOST_ENCODED_BYTES = 256 * MIB;
/** ClickHouse keeps hours as 32-bit seconds, which end early in 2106. */
export const LAST_TIME_NS = BigInt(Date.UTC(2106, 0, 1)) * 1_000_000n;

export function mebibytes(count: number): number {
  return count * MIB;
}
