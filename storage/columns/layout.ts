// Records are spooled column by column. The same bytes then make ClickHouse's Native format, in which a resource or a
// list of keys is sent once and not with every row, and the analysis reads the few columns that it needs.
import { KINDS, STATUSES } from '../../model/vocabulary.js';

/**
 * A column is one or more streams of bytes.
 * - `fixed` and `string`: its values, as in RowBinary.
 * - `dictionary`: its distinct strings, then a varint index for each row.
 * - `array`: a varint count for each row, then the streams of its items.
 */
export type ColumnType =
  | { kind: 'fixed'; name: string; size: number }
  | { kind: 'string'; name: string }
  | { kind: 'dictionary'; name: string }
  | { kind: 'array'; name: string; item: ColumnType };

const fixed = (name: string, size: number): ColumnType & { kind: 'fixed' } => ({ kind: 'fixed', name, size });
const string = { kind: 'string', name: 'String' } as const;
const dictionary = { kind: 'dictionary', name: 'LowCardinality(String)' } as const;
const array = <Item extends ColumnType>(item: Item): { kind: 'array'; name: string; item: Item } => ({
  kind: 'array',
  name: `Array(${item.name})`,
  item,
});
const choice = (names: readonly string[]): ColumnType & { kind: 'fixed' } =>
  fixed(`Enum8(${names.map((name, index) => `'${name}' = ${index}`).join(', ')})`, 1);
const time = fixed("DateTime64(9, 'UTC')", 8);
const expiry = fixed("DateTime('UTC')", 4);

/** What the analysis reads of every record. Readers take columns in the order in which they stand here. */
export const STEP_LAYOUT = {
  trace_id: fixed('FixedString(32)', 32),
  span_id: fixed('FixedString(16)', 16),
  parent_span_id: fixed('FixedString(16)', 16),
  is_log: fixed('Bool', 1),
  name: dictionary,
  service: dictionary,
  environment: dictionary,
  start_time: time,
  duration_ns: fixed('UInt64', 8),
  status: choice(STATUSES),
  status_message: string,
  revision: fixed('UInt64', 8),
  kind: choice(KINDS),
  agent: dictionary,
  model: dictionary,
  tool: dictionary,
  facts: string,
  reasons: string,
};

/** The rest of what was sent. */
export const DETAIL_LAYOUT = {
  emitter: dictionary,
  level: fixed('UInt8', 1),
  flags: fixed('UInt32', 4),
  shape: dictionary,
  plain: string,
  text: array(string),
  common_text: array(dictionary),
  body: string,
  extra: string,
  link_attributes: array(string),
  event_shapes: array(string),
  event_names: array(string),
  event_times: array(time),
  event_plain: array(string),
  event_text: array(array(string)),
  event_common_text: array(array(dictionary)),
};

export const RECORD_LAYOUT = {
  ...STEP_LAYOUT,
  ...DETAIL_LAYOUT,
  tenant: dictionary,
  collector: fixed('UInt32', 4),
  arrival: fixed('UInt64', 8),
  ordinal: fixed('UInt32', 4),
  expires: expiry,
  text_expires: expiry,
};

/** The writer or the reader of a column, built from those of its streams. */
export type Streams<Type, Plain, Dictionary> = Type extends { kind: 'dictionary' }
  ? Dictionary
  : Type extends { kind: 'array'; item: infer Item }
    ? { counts: Plain; items: Streams<Item, Plain, Dictionary> }
    : Plain;

export type RecordStreams<Plain, Dictionary> = {
  [Name in keyof typeof RECORD_LAYOUT]: Streams<(typeof RECORD_LAYOUT)[Name], Plain, Dictionary>;
};

/** Builds something for every stream of every column, in the order in which the streams are spooled. */
export function forEachStream<Plain, Dictionary>(
  plain: () => Plain,
  dictionaryOf: () => Dictionary,
): RecordStreams<Plain, Dictionary> {
  const build = (type: ColumnType): unknown =>
    type.kind === 'array'
      ? { counts: plain(), items: build(type.item) }
      : type.kind === 'dictionary'
        ? dictionaryOf()
        : plain();
  const columns = Object.entries(RECORD_LAYOUT).map(([name, type]) => [name, build(type)]);
  // Spread, because V8 keeps what fromEntries makes as a slow hash table.
  return { ...Object.fromEntries(columns) } as RecordStreams<Plain, Dictionary>;
}
