/**
 * Merging a row costs as much as inserting it, so each merge takes many parts. ClickHouse lowers this as parts age, and
 * as a partition nears 50 of them.
 */
export const mergeBase = (parts: number): string => `merge_selector_base = ${parts}`;
