import { Option, type Command } from 'commander';
import { AUDIT_KINDS, AUDIT_VERDICTS, type AuditEntry, type AuditFilters } from '../../model/api/audit.js';
import { DECISION_KINDS } from '../../model/vocabulary.js';
import { Client, clientCommand, print, type ClientOptions } from '../client.js';
import { filterQuery, limitOption, pages, withFilters } from '../reading.js';
import { harmlessJson } from '../terminal/text.js';
import { auditCsv, auditText } from '../views/audit.js';

type Options = ClientOptions & AuditFilters & { limit?: number; format: 'text' | 'csv' };

const PAGE = 20_000;
const HELP = `
--since, --until, --agent and --text apply to the decision itself, and the other filters to its run.

Examples:
  spanwake audit --since 7d --verdict deny
  spanwake audit --since 2026-06-01 --until 2026-07-01 --format csv > june.csv`;

export function register(program: Command): void {
  withFilters(
    clientCommand(program, 'audit', 'list every decision, newest first: who or what decided, on what, and why'),
  )
    .option('--kind <LIST>', `any of ${AUDIT_KINDS.join(', ')}`, DECISION_KINDS.join(','))
    .option('--verdict <LIST>', `any of ${AUDIT_VERDICTS.join(', ')}`)
    .addOption(limitOption('stop after this many (default: all)'))
    .addOption(new Option('--format <FORMAT>', 'how to print them').choices(['text', 'csv']).default('text'))
    .addHelpText('after', HELP)
    .action(audit);
}

/** Prints a page at a time, so that a period of any length takes the same memory. */
async function audit(options: Options): Promise<void> {
  const query = { ...filterQuery(options), kind: options.kind, verdict: options.verdict };
  let first = true;
  for await (const { items } of pages<AuditEntry>(new Client(options), '/api/audit', query, options.limit, PAGE)) {
    if (options.json) await print(`${first ? '{"decisions": [' : ','}\n${items.map(jsonLine).join(',\n')}`, '');
    else if (options.format === 'csv') await print(auditCsv(items, first), '');
    else await print(first && items.length === 0 ? 'No decision matches.' : items.map(auditText).join('\n'));
    first = false;
  }
  if (options.json) await print('\n]}');
}

function jsonLine(entry: AuditEntry): string {
  return `  ${harmlessJson(JSON.stringify(entry))}`;
}
