export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** The start of the hour that a time is in. */
export function hourOf(timeMs: number): number {
  return Math.floor(timeMs / HOUR_MS) * HOUR_MS;
}

/** Months since the year 0: the partition that a time is in. */
export function monthOf(timeMs: number): number {
  const date = new Date(timeMs);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

/** A time in microseconds, as ClickHouse reads a UTC `DateTime64(6)` from JSON. */
export function timeText(microseconds: number): string {
  const second = new Date(Math.floor(microseconds / 1e6) * 1000).toISOString().slice(0, 19).replace('T', ' ');
  return `${second}.${String(microseconds % 1e6).padStart(6, '0')}`;
}
