import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SealTimer } from '../../storage/spool/seal-timer.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** How many of these requests each segment takes, on a fake clock. */
function segmentsOf(requests: number, gapMs: number, bytes: number) {
  const segments: number[] = [];
  let held = 0;
  const timer = new SealTimer(() => {
    segments.push(held);
    held = 0;
    timer.sealed();
  });
  for (let sent = 0; sent < requests; sent++) {
    timer.written(++held * bytes);
    vi.advanceTimersByTime(gapMs);
  }
  vi.runAllTimers();
  return segments;
}

test('a few small requests do not wait for each other', () => {
  expect(segmentsOf(3, 100, 500)).toEqual([1, 1, 1]);
});

test('a burst stays in one segment, whether its requests are many or large', () => {
  expect([segmentsOf(100, 5, 500), segmentsOf(8, 100, 2_000_000)]).toEqual([[100], [8]]);
});

test.each([30, 100, 400, 900])('a request every %i ms makes about one segment a second', (gapMs) => {
  const segments = segmentsOf(Math.floor(300_000 / gapMs), gapMs, 500);
  expect(segments.length).toBeLessThanOrEqual(306);
  expect(Math.max(...segments)).toBeLessThanOrEqual(Math.ceil(1000 / gapMs));
});
