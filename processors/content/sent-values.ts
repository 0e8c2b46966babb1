import { attributeValues, numberAttribute, type Attribute } from '../../model/attributes.js';
import type { ContentRole } from '../../model/content.js';
import type { TraceRecord } from '../../model/record.js';
import { EVENT_PAYLOADS } from '../dialects/dialect.js';
import type { KeyRules } from '../describe/key-rules.js';
import type { ContentRule, KeyRule } from '../describe/key-table.js';
import { unflatten } from './unflatten.js';
import { decoded, firstOf, isObject, type Json } from './values.js';

/** One way in which a step's records give a piece of content. */
export interface Sent {
  rank: number;
  /** It is the user's own statement, so it is taken word for word. */
  stated?: boolean;
  /** Text, or the structure behind several attributes or events. */
  value(): unknown;
  /** For events, where `value` is a list of messages: the last one's payload by itself. */
  payload?(): unknown;
}

interface ContentEvent {
  name: string;
  attributes: Attribute[];
  body?: Attribute;
}

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** Everything that these records say in one role, most trusted first. */
export function sentValues(records: TraceRecord[], role: ContentRole, rules: KeyRules): Sent[] {
  const found: Sent[] = [];
  const events: ContentEvent[] = [];
  for (const record of records.length > 1 ? records.toSorted(inOrderSent) : records) {
    collect(found, record, role, rules);
    for (const event of record.signal === 'log' ? [record] : record.events) {
      if (rules.eventRoles.get(event.name) === role) events.push(event);
    }
  }
  if (events.length > 0) {
    const payload = (): unknown => firstOf(fieldsOf(events[events.length - 1]), EVENT_PAYLOADS);
    found.push({ rank: Number.MAX_SAFE_INTEGER, value: () => events.map(eventMessage), payload });
  }
  return found.length > 1 ? found.sort((a, b) => a.rank - b.rank) : found;
}

function collect(found: Sent[], record: TraceRecord, role: ContentRole, rules: KeyRules): void {
  const dialect = rules.named(record.facts.source);
  let indexed: Map<number, [string, unknown][]> | undefined;
  for (const { attributes } of [record, ...record.events]) {
    for (const attribute of attributes) {
      const { key } = attribute;
      const rule = inRole(rules.of(key), role) ?? (dialect?.own && inRole(dialect.own.of(key), role));
      if (!rule) continue;
      const { rank, prefix, stated } = rule;
      if (prefix === undefined) {
        const unwrap = dialect?.unwrap.get(key.name);
        found.push({
          rank,
          stated,
          value: () => unwrap?.(decoded(attribute.text()), record, role) ?? attribute.text(),
        });
        continue;
      }
      const entries = (indexed ??= new Map()).get(rank) ?? [];
      if (entries.length === 0) found.push({ rank, value: () => unflatten(entries) });
      entries.push([key.name.slice(prefix.length), attribute.text()]);
      indexed.set(rank, entries);
    }
  }
}

function inRole({ content }: KeyRule, role: ContentRole): ContentRule | undefined {
  for (const rule of content) if (rule.role === role) return rule;
  return undefined;
}

/** Log records that share a time are told apart by the index that some senders add, else by when they were seen. */
function inOrderSent(a: TraceRecord, b: TraceRecord): number {
  if (a.signal !== b.signal) return a.signal === 'span' ? -1 : 1;
  if (a.signal === 'span') return 0;
  const seen = ({ rare, startNs }: TraceRecord): bigint => BigInt(rare?.observedTimeNs ?? startNs);
  const index = ({ attributes }: TraceRecord): number =>
    numberAttribute(attributes, 'event.sequence') ?? numberAttribute(attributes, 'CHAT_MESSAGE_INDEX') ?? 0;
  return Number(a.startNs - b.startNs) || index(a) - index(b) || Number(seen(a) - seen(b));
}

/** An event's payload is in its attributes, in one of them as JSON, or in a log record's body. */
function fieldsOf({ attributes, body }: ContentEvent): Json {
  const fields = attributeValues(attributes);
  const sent = fields['gen_ai.event.content'] ?? body?.text();
  const inner = decoded(sent);
  return isObject(inner) ? { ...fields, ...inner } : { content: sent || undefined, ...fields };
}

function eventMessage(event: ContentEvent): unknown {
  const fields = fieldsOf(event);
  const role = MESSAGE_EVENT.exec(event.name)?.[1] ?? (event.name === 'gen_ai.choice' ? 'assistant' : undefined);
  if (!role) return firstOf(fields, EVENT_PAYLOADS);
  const { message, content = message, id, tool_calls } = fields;
  return isObject(message) ? { role, ...message } : { role: fields.role ?? role, content, id, tool_calls };
}
