import { Attribute, AttributeKey, ValueType } from '../../model/attributes.js';
import { TraceRecord, type Emitter, type RareFields, type SpanLink } from '../../model/record.js';
import { Step } from '../../model/step.js';
import { STATUSES } from '../../model/vocabulary.js';
import { attributesFromJson, parseShape, readValues, type Shape } from './attribute-columns.js';
import { parseEmitter } from './emitter-columns.js';
import { liveText } from './expiry.js';
import { FACT_COLUMNS, readFacts } from './facts-column.js';
import { SENT_COLUMNS } from './record-row.js';
import { RowReader } from './row-reader.js';

function selected(column: string): string {
  if (['status_message', 'body', 'reasons'].includes(column)) return liveText(column);
  return ['text', 'event_text', 'link_attributes'].includes(column) ? liveText(column, '[]') : column;
}

/** The narrow columns, for `readStep`. */
export const STEP_SELECT = `
  trace_id, span_id, parent_span_id, is_log, name, service, environment,
  toUnixTimestamp64Micro(start_time) / 1e3, duration_ns / 1e6, status, ${selected('status_message')}, revision,
  ${FACT_COLUMNS.map(selected).join(', ')}`;

export function readStep(row: RowReader): Step {
  const step = new Step();
  step.traceId = row.id(32);
  step.spanId = row.id(16);
  step.parentSpanId = row.id(16);
  step.signal = row.byte() ? 'log' : 'span';
  step.name = row.text();
  step.service = row.text();
  step.environment = row.text();
  step.startMs = row.double();
  step.durationMs = row.double();
  step.status = STATUSES[row.byte()];
  step.statusMessage = row.text();
  step.revision = row.whole64();
  readFacts(row, step);
  return step;
}

/** Whole records, for `RecordReader`. */
export const RECORD_SELECT = ['trace_id', 'span_id', ...SENT_COLUMNS, ...FACT_COLUMNS].map(selected).join(', ');

interface Extra extends RareFields {
  bodyType?: ValueType;
  links?: Omit<SpanLink, 'attributes'>[];
}

/** Reads rows back into the records that they were written from. Columns may follow those of `RECORD_SELECT`. */
export class RecordReader extends RowReader {
  private readonly emitters = new Map<string, Emitter>();
  private readonly shapes = new Map<string, Shape>();

  record(): TraceRecord {
    const traceId = this.id(32);
    const spanId = this.id(16);
    // The service and the environment, which the emitter holds too.
    this.take();
    this.take();
    const emitter = this.parsed(this.emitters, parseEmitter);
    const record = new TraceRecord(this.byte() ? 'log' : 'span', emitter);
    record.traceId = traceId;
    record.spanId = spanId;
    record.startNs = this.big64();
    record.durationNs = this.big64();
    record.parentSpanId = this.id(16);
    record.name = this.text();
    record.level = this.byte();
    record.flags = this.fixed32();
    record.status = STATUSES[this.byte()];
    record.statusMessage = this.text();

    const shape = this.parsed(this.shapes, parseShape);
    readValues(this, shape, record.attributes, false);
    readValues(this, shape, record.attributes, true);
    this.bodyAndExtra(record);
    this.events(record);
    readFacts(this, record.facts);
    return record;
  }

  private bodyAndExtra(record: TraceRecord): void {
    const bodyStart = this.take();
    const bodyEnd = this.pos;
    const json = this.text();
    const { bodyType, links, ...rare } = (json ? JSON.parse(json) : {}) as Extra;
    if (bodyEnd > bodyStart) {
      record.body = new Attribute(AttributeKey.for('body'));
      record.body.point(bodyType ?? ValueType.string, this.source, bodyStart, bodyEnd);
    }
    const attributes = this.list(() => attributesFromJson(JSON.parse(this.text()) as Record<string, unknown>));
    record.links = links?.map((link, index) => ({ ...link, attributes: attributes[index] ?? [] }));
    if (json) record.rare = rare;
  }

  private events(record: TraceRecord): void {
    const shapes = this.list(() => this.parsed(this.shapes, parseShape));
    const events = this.list(() => ({ name: this.text(), timeNs: 0n, attributes: [] as Attribute[] }));
    this.list((index) => (events[index].timeNs = this.big64()));
    this.list((index) => readValues(this, shapes[index], events[index].attributes, false));
    this.list((index) => readValues(this, shapes[index], events[index].attributes, true));
    record.events = events;
  }

  private parsed<T>(cache: Map<string, T>, parse: (text: string) => T): T {
    const text = this.text();
    let value = cache.get(text);
    if (!value) cache.set(text, (value = parse(text)));
    return value;
  }
}
