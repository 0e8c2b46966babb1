// The formats that only the portal needs. The rest are in model/format.ts, so that the terminal reads the same.
import { formatCost, formatCount, UNKNOWN } from '../../model/format.js';

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export function formatDecimal(value: number): string {
  return Math.abs(value) >= 100 ? formatCount(value) : THREE_DIGITS.format(value);
}

export function formatPercent(ratio: number): string {
  const percent = ratio * 100;
  if (percent > 0 && percent < 0.05) return '<0.1%';
  return `${Number(percent.toFixed(percent < 10 || percent > 99 ? 1 : 0))}%`;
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
