// How figures read, in a terminal and in the portal alike.
import type { Usage } from './run.js';

/** Stands for a figure that nobody reported. */
export const UNKNOWN = '–';

/** 1,234,567 */
export function formatNumber(value: number | undefined): string {
  return value === undefined ? UNKNOWN : String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** 950, 9,500, 12.3k, 4.5M */
export function formatCount(value: number | undefined): string {
  if (value === undefined || value < 10_000) return formatNumber(value);
  if (value < 999_950) return `${(value / 1e3).toFixed(1)}k`;
  return value < 999_950_000 ? `${(value / 1e6).toFixed(1)}M` : `${(value / 1e9).toFixed(1)}B`;
}

/** $12.34, $0.0123, $0.000012. A + says that some calls have no price, so the true cost is higher. */
export function formatCost(usd: number | undefined, unpricedCalls = 0): string {
  if (usd === undefined) return UNKNOWN;
  const more = unpricedCalls > 0 ? '+' : '';
  if (usd > 0 && usd < 1e-6) return `<$0.000001${more}`;
  const [whole, fraction] = usd.toFixed(usd >= 1 || usd === 0 ? 2 : usd >= 0.001 ? 4 : 6).split('.');
  return `$${formatNumber(Number(whole))}.${fraction}${more}`;
}

/** 0.4ms, 85ms, 1.2s, 3m 05s, 2h 10m, 3d 04h */
export function formatDuration(ms: number | undefined): string {
  if (ms === undefined) return UNKNOWN;
  if (ms < 999.5) return `${ms > 0 && ms < 0.95 ? ms.toFixed(1) : Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const pair = (count: number, size: number, large: string, small: string): string =>
    `${Math.floor(count / size)}${large} ${String(count % size).padStart(2, '0')}${small}`;
  const [seconds, minutes, hours] = [1000, 60_000, 3_600_000].map((unit) => Math.round(ms / unit));
  if (seconds < 3600) return pair(seconds, 60, 'm', 's');
  return minutes < 1440 ? pair(minutes, 60, 'h', 'm') : pair(hours, 24, 'd', 'h');
}

/** 2026-06-01 10:00:00, in the reader's time zone. */
export function formatTime(timeMs: number): string {
  const local = new Date(timeMs - new Date(timeMs).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', ' ');
}

/** 12s ago, 5m ago, 3h ago, 6d ago; past a month, or in the future, the date. */
export function formatAge(timeMs: number, nowMs = Date.now()): string {
  const seconds = Math.floor((nowMs - timeMs) / 1000);
  if (seconds < -60 || seconds >= 30 * 86_400) return formatTime(timeMs).slice(0, 10);
  if (seconds < 60) return `${Math.max(seconds, 0)}s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ago`;
  return seconds < 86_400 ? `${Math.floor(seconds / 3600)}h ago` : `${Math.floor(seconds / 86_400)}d ago`;
}

/** 1 run, 2 runs */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : many}`;
}

export function totalTokens({ inputTokens, outputTokens }: Usage): number | undefined {
  return inputTokens === undefined && outputTokens === undefined ? undefined : (inputTokens ?? 0) + (outputTokens ?? 0);
}

/** At most this many UTF-16 units, ending in … where it was cut, and never in half a character. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** `inputTokens` as `input_tokens`. */
export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
