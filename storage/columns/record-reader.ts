// Reads records back, from the spool's columns or from ClickHouse's rows. Columns are taken in the layout's order.
import { Attribute, AttributeKey, ValueType } from '../../model/attributes.js';
import type { Source } from '../../model/bytes/source.js';
import { TraceRecord, type Emitter, type RareFields, type SpanEvent, type SpanLink } from '../../model/record.js';
import { Step } from '../../model/step.js';
import { STATUSES } from '../../model/vocabulary.js';
import { attributesFromJson } from '../rows/attribute-values.js';
import { parseEmitter } from '../rows/emitter.js';
import { liveText } from '../rows/expiry.js';
import type { RowReader } from '../rows/row-reader.js';
import { readFacts } from './facts.js';
import { DETAIL_LAYOUT, STEP_LAYOUT } from './layout.js';
import { parseShape, VALUE_END, type Shape } from './shape.js';
import type { ColumnReaders } from './spooled-columns.js';

function selected(column: string): string {
  if (['status_message', 'body', 'reasons'].includes(column)) return liveText(column);
  return column.endsWith('text') || column === 'link_attributes' ? liveText(column, '[]') : column;
}

/** The narrow columns, for `readStep`. */
export const STEP_SELECT = Object.keys(STEP_LAYOUT).map(selected).join(', ');
/** Whole records, for `RecordReader`. */
export const RECORD_SELECT = Object.keys({ ...STEP_LAYOUT, ...DETAIL_LAYOUT })
  .map(selected)
  .join(', ');

export function readStep(row: ColumnReaders): Step {
  const step = new Step();
  step.traceId = row.trace_id.sharedId(32);
  step.spanId = row.span_id.spanId();
  step.parentSpanId = row.parent_span_id.sharedId(16);
  step.signal = row.is_log.byte() ? 'log' : 'span';
  step.name = row.name.text();
  step.service = row.service.text();
  step.environment = row.environment.text();
  step.startMs = row.start_time.nanosecondsAsMs();
  step.durationMs = row.duration_ns.whole64() / 1e6;
  step.status = STATUSES[row.status.byte()];
  step.statusMessage = row.status_message.text();
  step.revision = row.revision.whole64();
  readFacts(row, step);
  return step;
}

interface Extra extends RareFields {
  bodyType?: ValueType;
  links?: Omit<SpanLink, 'attributes'>[];
}

type Strings = { counts: RowReader; items: RowReader };

const NO_EMITTER = parseEmitter('{}');

/** Reads rows back into the records that they were written from. Values stay ranges of the bytes that were read. */
export class RecordReader {
  /** Of the last record read. */
  revision = 0;
  private readonly row: ColumnReaders;
  private readonly emitters = new Map<string, Emitter>();
  private readonly shapes = new Map<string, Shape>();

  constructor(row: ColumnReaders) {
    this.row = row;
  }

  record(): TraceRecord {
    const { row } = this;
    const ids = [row.trace_id.sharedId(32), row.span_id.spanId(), row.parent_span_id.sharedId(16)];
    const record = new TraceRecord(row.is_log.byte() ? 'log' : 'span', NO_EMITTER);
    [record.traceId, record.spanId, record.parentSpanId] = ids;
    record.name = row.name.text();
    // The emitter holds these two as well.
    row.service.text();
    row.environment.text();
    record.startNs = row.start_time.big64();
    record.durationNs = row.duration_ns.big64();
    record.status = STATUSES[row.status.byte()];
    record.statusMessage = row.status_message.text();
    this.revision = row.revision.whole64();
    readFacts(row, record.facts);

    record.emitter = parsed(this.emitters, row.emitter.text(), parseEmitter);
    record.level = row.level.byte();
    record.flags = row.flags.fixed32();
    const shape = parsed(this.shapes, row.shape.text(), parseShape);
    readPlain(row.plain, shape, record.attributes);
    readText(row.text, shape, record.attributes);
    readCommon(row.common_text, record.attributes);
    this.bodyAndExtra(record);
    record.events = this.events();
    return record;
  }

  private bodyAndExtra(record: TraceRecord): void {
    const { body, extra, link_attributes: linked } = this.row;
    const bodyStart = body.take();
    const bodyEnd = body.pos;
    const json = extra.text();
    const attributes = linked.counts.list(() =>
      attributesFromJson(JSON.parse(linked.items.text()) as Record<string, unknown>),
    );
    if (!json && bodyEnd === bodyStart) return;
    const { bodyType, links, ...rare } = (json ? JSON.parse(json) : {}) as Extra;
    if (bodyEnd > bodyStart) {
      record.body = new Attribute(AttributeKey.for('body'));
      record.body.point(bodyType ?? ValueType.string, body.source, bodyStart, bodyEnd);
    }
    record.links = links?.map((link, index) => ({ ...link, attributes: attributes[index] ?? [] }));
    if (json) record.rare = rare;
  }

  private events(): SpanEvent[] {
    const { event_shapes, event_names, event_times, event_plain, event_text, event_common_text: common } = this.row;
    const shapes = event_shapes.counts.list(() => parsed(this.shapes, event_shapes.items.text(), parseShape));
    const events = event_names.counts.list((): SpanEvent => ({
      name: event_names.items.text(),
      timeNs: 0n,
      attributes: [],
    }));
    event_times.counts.list((index) => (events[index].timeNs = event_times.items.big64()));
    event_plain.counts.list((index) => readPlain(event_plain.items, shapes[index], events[index].attributes));
    event_text.counts.list((index) => readText(event_text.items, shapes[index], events[index].attributes));
    common.counts.list((index) => readCommon(common.items, events[index].attributes));
    return events;
  }
}

function readPlain(values: RowReader, shape: Shape, list: Attribute[]): void {
  const { source } = values;
  for (let start = values.take(), at = start; at < values.pos; at++) {
    if (source.buffer[at] !== VALUE_END) continue;
    addAttribute(list, shape, source, start, at);
    start = at + 1;
  }
}

function readText({ counts, items }: Strings, shape: Shape, list: Attribute[]): void {
  for (let count = counts.uint32(); count > 0; count--)
    addAttribute(list, shape, items.source, items.take(), items.pos).isText = true;
}

function addAttribute(
  list: Attribute[],
  { types, keys }: Shape,
  source: Source,
  start: number,
  end: number,
): Attribute {
  const attribute = new Attribute(keys[list.length]);
  attribute.point(types.charCodeAt(list.length) as ValueType, source, start, end);
  list.push(attribute);
  return attribute;
}

/** Fills in the text values that were left empty. */
function readCommon({ counts, items }: Strings, list: Attribute[]): void {
  const count = counts.uint32();
  const first = count === 0 ? 0 : list.findIndex(({ isText }) => isText);
  for (let index = first; index < first + count; index++) {
    const { start, end } = items.range();
    if (end > start) list[index].point(list[index].type, items.source, start, end);
  }
}

function parsed<T>(cache: Map<string, T>, text: string, parse: (text: string) => T): T {
  let value = cache.get(text);
  if (!value) cache.set(text, (value = parse(text)));
  return value;
}
