import { plural } from '../../model/format.js';
import type { Report } from '../../receiver/import/report.js';

const MOST_SKIPS_SHOWN = 20;

export function reportText({ path, format, taken, skipped, skippedCount, notes, error }: Report): string {
  const counts = Object.entries(taken).map(([noun, count]) => plural(count, noun));
  const lines = skipped
    .slice(0, MOST_SKIPS_SHOWN)
    .map(({ at, reason }) => `${typeof at === 'number' ? `line ${at}` : at}: ${reason}`);
  if (skippedCount > lines.length) lines.push(`and ${skippedCount - lines.length} more; --json lists up to 1,000`);
  const name = `${path === '-' ? 'standard input' : path}${format ? ` (${format})` : ''}`;
  const summary = `took ${counts.join(', ') || 'nothing'}${skippedCount > 0 ? `; skipped ${skippedCount}` : ''}`;
  return [`${name}: ${summary}`, ...lines, ...notes, ...(error ? [`Error: ${error}`] : [])].join('\n  ');
}
