import { stringify } from 'csv-stringify/sync';
import type { AuditEntry } from '../../model/api/audit.js';
import { formatDuration, formatTime, snakeCase } from '../../model/format.js';
import { bold, dim } from '../terminal/style.js';
import { harmless, oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';
import { dotted, verdictCell } from './cells.js';

const CSV_FIELDS = [
  ...(['tenant', 'environment', 'service', 'runId', 'runName', 'sessionId', 'userId', 'spanId', 'agent'] as const),
  ...(['kind', 'policy', 'scope', 'tool', 'verdict', 'reason', 'decidedBy', 'waitMs'] as const),
];

/** A formula, or digits that a spreadsheet would change: it drops leading zeros, and rounds past 15 figures. */
const NOT_KEPT_AS_TEXT = /^(\s*[=+\-@＝＋－＠]|[\t\n]|(0\d+|\d{12,}|\d+e\d+)$)/i;

export function auditText(entry: AuditEntry): string {
  const { kind, policy, tool, scope, agent, decidedBy, waitMs, reason } = entry;
  const { text, paint } = verdictCell(entry.verdict);
  const what = dotted(
    tool && tool !== policy && `on ${tool}`,
    scope && `scope ${scope}`,
    decidedBy && `by ${decidedBy}`,
    Boolean(waitMs) && `after ${formatDuration(waitMs)}`,
  );
  const where = dotted(
    agent && `agent ${agent}`,
    entry.runName,
    `run ${entry.runId}`,
    entry.userId && `user ${entry.userId}`,
  );
  const lead = `${dim(formatTime(entry.timeMs))}  ${paint(text.padEnd(8))}  `;
  return [
    wrap(dotted(bold(oneLine(`${kind} ${policy ?? ''}`)), oneLine(what)), '    ', lead),
    reason && wrap(harmless(reason), '    '),
    wrap(dim(oneLine(where)), '    '),
  ]
    .filter(Boolean)
    .join('\n');
}

/** The first page starts with a byte order mark, without which Excel misreads UTF-8, and with the header. */
export function auditCsv(entries: AuditEntry[], first: boolean): string {
  const header = ['time', ...CSV_FIELDS.map(snakeCase)];
  const rows = entries.map((entry) => [
    new Date(entry.timeMs).toISOString(),
    ...CSV_FIELDS.map((field) => entry[field]),
  ]);
  const asText = (cell: string): string => (NOT_KEPT_AS_TEXT.test(cell) ? `'${cell}` : cell);
  // All text is quoted, because some locales split at semicolons too.
  const body = stringify(rows, { quoted_string: true, cast: { string: (cell) => asText(harmless(cell)) } });
  return first ? `\ufeff${header.join(',')}\n${body}` : body;
}
