// Facts are sparse: a record has a handful of some fifty. One tagged column is much cheaper to insert, merge and read
// back than a column for each. The four that SQL users filter on have columns of their own.
import { FACT_NAMES, type Decision, type FactName, type Facts } from '../../model/facts.js';
import { KINDS } from '../../model/vocabulary.js';
import type { RowReader } from '../rows/row-reader.js';
import type { ColumnWriters } from './column-writers.js';
import type { ColumnReaders } from './spooled-columns.js';

const FIRST_TAGGED = FACT_NAMES.indexOf('source');
const OUTCOME_REASON = FACT_NAMES.indexOf('outcomeReason');
const [WHOLE, FLOAT, TEXT, TRUE, JSON_TEXT] = [0, 1, 2, 3, 4];

export function writeFacts(columns: ColumnWriters, facts: Facts): void {
  columns.kind.uint8(KINDS.indexOf(facts.kind));
  columns.agent.string(facts.agent ?? '');
  columns.model.string(facts.model ?? '');
  columns.tool.string(facts.tool ?? '');
  const out = columns.facts;
  const start = out.open();
  let position = -1;
  for (const name in facts) {
    const value = facts[name as FactName];
    if (++position < FIRST_TAGGED || value === undefined || value === false || position === OUTCOME_REASON) continue;
    const tag = position << 3;
    if (typeof value === 'string') {
      out.varint(tag | TEXT);
      out.string(value);
    } else if (typeof value === 'number' && value >>> 0 === value) {
      out.varint(tag | WHOLE);
      out.varint(value);
    } else if (typeof value === 'number') {
      out.varint(tag | FLOAT);
      out.float64(value);
    } else if (value === true) {
      out.varint(tag | TRUE);
    } else {
      out.varint(tag | JSON_TEXT);
      out.string(JSON.stringify(name === 'decisions' ? facts.decisions?.map(withoutReason) : value));
    }
  }
  out.close(start);
  columns.reasons.string(reasonsJson(facts));
}

function withoutReason(decision: Decision): Decision {
  return { ...decision, reason: undefined };
}

/** Reasons can quote what a user wrote, so they have a column that expires with the text: the outcome's, then each decision's. */
function reasonsJson({ outcomeReason, decisions }: Facts): string {
  if (outcomeReason === undefined && decisions === undefined) return '';
  return JSON.stringify([outcomeReason, ...(decisions ?? []).map(({ reason }) => reason)]);
}

export function readFacts(columns: ColumnReaders, facts: Facts): void {
  facts.kind = KINDS[columns.kind.byte()];
  facts.agent = columns.agent.text() || undefined;
  facts.model = columns.model.text() || undefined;
  facts.tool = columns.tool.text() || undefined;
  const row = columns.facts;
  for (const end = row.uint32() + row.pos; row.pos < end;) {
    const tag = row.uint32();
    const value = readValue(row, tag & 7);
    // A newer collector on the same database may know more facts.
    const name = FACT_NAMES[tag >>> 3];
    if (name) (facts as Record<FactName, unknown>)[name] = value;
  }
  const reasons = columns.reasons.text();
  if (!reasons) return;
  const [ofOutcome, ...ofDecisions] = JSON.parse(reasons) as (string | null)[];
  facts.outcomeReason = ofOutcome ?? undefined;
  facts.decisions?.forEach((decision, index) => (decision.reason = ofDecisions[index] ?? undefined));
}

function readValue(row: RowReader, type: number): unknown {
  if (type === TEXT) return row.text();
  if (type === WHOLE) return row.uint32();
  if (type === FLOAT) return row.float64();
  return type === TRUE ? true : JSON.parse(row.text());
}
