import type { StepRow } from '../../model/api/run-detail.js';
import { ROUND_DURATIONS_MS } from '../text/format.js';

/** The stretch of a run that the waterfall's width stands for. */
export type TimeWindow = Pick<StepRow, 'offsetMs' | 'durationMs'>;

export function wholeRun(steps: StepRow[]): TimeWindow {
  const start = steps.reduce((least, { offsetMs }) => Math.min(least, offsetMs), 0);
  const end = steps.reduce((most, { offsetMs, durationMs }) => Math.max(most, offsetMs + durationMs), 0);
  return { offsetMs: start, durationMs: end - start || 1 };
}

/** Where a stretch lies in the window, in percent. Undefined when it is outside. */
export function place(
  { offsetMs, durationMs }: TimeWindow,
  shown: TimeWindow,
): { left: number; width: number } | undefined {
  const left = ((offsetMs - shown.offsetMs) / shown.durationMs) * 100;
  const right = left + (durationMs / shown.durationMs) * 100;
  if (right < 0 || left > 100.001) return undefined;
  return { left: Math.max(left, 0), width: Math.min(right, 100) - Math.max(left, 0) };
}

/** Round times from the window's start, at most `most` of them. */
export function ticksOf({ durationMs }: TimeWindow, most: number): number[] {
  const least = durationMs / most;
  const longest = ROUND_DURATIONS_MS.at(-1)!;
  const step = ROUND_DURATIONS_MS.find((one) => one >= least) ?? Math.ceil(least / longest) * longest;
  return Array.from({ length: Math.ceil((durationMs * 0.93) / step) }, (_, index) => index * step);
}
