import type { MetricPoint } from '../../model/record.js';

export interface Buckets {
  offset: number;
  counts: number[];
}

export interface Exponential {
  scale?: number;
  zeroCount?: number;
  zeroThreshold?: number;
  positive?: Buckets;
  negative?: Buckets;
}

const NONE: Buckets = { offset: 0, counts: [] };

/**
 * Exponential buckets as explicit ones, so that one query serves both kinds of histogram. An edge comes out as the
 * same number at every scale that has it, which lets points of different scales be subtracted.
 */
export function flattenExponential(point: Exponential): Pick<MetricPoint, 'bounds' | 'bucketCounts'> {
  const { scale = 0, zeroCount = 0, zeroThreshold = 0, positive = NONE, negative = NONE } = point;
  const edge = (index: number): number => 2 ** (index * 2 ** -scale);
  const bounds: number[] = [];
  const bucketCounts: number[] = [];
  const add = (upper: number, count: number): void => {
    if (bounds.length > 0 && upper <= bounds[bounds.length - 1]) {
      bucketCounts[bounds.length - 1] += count;
    } else {
      bounds.push(upper);
      bucketCounts.push(count);
    }
  };

  // Each side starts with an empty bucket, whose bound is the lower edge of the next.
  if (negative.counts.length > 0) add(-edge(negative.offset + negative.counts.length), 0);
  for (let index = negative.counts.length - 1; index >= 0; index--) {
    add(-edge(negative.offset + index), negative.counts[index]);
  }
  add(zeroThreshold, zeroCount);
  if (positive.counts.length > 0) add(edge(positive.offset), 0);
  positive.counts.forEach((count, index) => add(edge(positive.offset + index + 1), count));
  bucketCounts.push(0);
  return { bounds, bucketCounts };
}
