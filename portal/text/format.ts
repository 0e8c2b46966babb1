// The formats that only the portal needs. The rest are in model/format.ts, so that the terminal reads the same.
import { formatCost, formatCount, UNKNOWN } from '../../model/format.js';
import { DAY_MS } from '../../model/time.js';

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** The spacings that an axis of durations can have. */
export const ROUND_DURATIONS_MS = [
  ...[0.1, 1, 10, 100, 1000].flatMap((unit) => [1, 2, 5].map((count) => count * unit)),
  ...[1000, 60_000].flatMap((unit) => [10, 15, 30, 60, 120, 300].map((count) => count * unit)),
  ...[0.5, 1, 2, 7, 30, 365].map((days) => days * DAY_MS),
].sort((a, b) => a - b);

export function formatDecimal(value: number): string {
  return Math.abs(value) >= 100 ? formatCount(value) : THREE_DIGITS.format(value);
}

export function formatPercent(ratio: number): string {
  const percent = ratio * 100;
  if (percent > 0 && percent < 0.05) return '<0.1%';
  return `${Number(percent.toFixed(percent < 10 || (percent > 99 && percent < 100) ? 1 : 0))}%`;
}

export function formatScore(score: number | undefined): string {
  return score?.toFixed(2) ?? UNKNOWN;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${formatDecimal(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

/** For an axis, where the values are round: $0.05 and not $0.0500. */
export function formatRoundCost(usd: number): string {
  return formatCost(usd).replace(/(\.\d\d\d*?)0+$/, '$1');
}

/** `repeated_tool_call` as "Repeated tool call". */
export function sentenceCase(name: string): string {
  return name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}

/** For a column of costs, whose points should line up: the decimals are those that suit a `typical` one. */
export function formatCostLike(usd: number | undefined, typical: number): string {
  if (usd === undefined) return UNKNOWN;
  const decimals = typical >= 10 ? 2 : typical >= 0.001 ? 4 : 6;
  const least = 10 ** -decimals;
  return usd > 0 && usd < least / 2 ? `<$${least.toFixed(decimals)}` : `$${usd.toFixed(decimals)}`;
}

/** For an axis: 2s and 5m, not 2.0s and 5m 00s. */
export function withoutZeros(figure: string): string {
  return figure.replace(/\.0(?=\D)| 00\w$/, '');
}
