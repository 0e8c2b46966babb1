// OTLP's messages, as far as Spanwake reads them: the names that JSON uses, and the numbers that protobuf does.
import { Source } from '../../model/bytes/source.js';

export type Scalar =
  'string' | 'bytes' | 'id' | 'bool' | 'varint' | 'sint32' | 'fixed32' | 'fixed64' | 'sfixed64' | 'double';

/** A sender writes its fields in one order, so each remembers what followed it last, and a message what came first. */
export interface Precedent {
  next?: Field;
}

export interface Field extends Precedent {
  name: string;
  /** Its name in quotes, and a colon. */
  opening: Source;
  number: number;
  type: Scalar | 'message';
  message?: Message;
  repeated: boolean;
  /** An enum's names, in the order of their numbers. */
  names?: string[];
}

export interface Message extends Precedent {
  /** By lowerCamelCase and by snake_case name. */
  fields: Map<string, Field>;
  /** A fault inside it rejects it alone, not the request. */
  isRecord: boolean;
}

type Spec = [number: number, type: Scalar | Message | [Scalar | Message], names?: string[]];

function define(message: Message, specs: Record<string, Spec>): Message {
  for (const [name, [number, declared, names]] of Object.entries(specs)) {
    const repeated = Array.isArray(declared);
    const type = repeated ? declared[0] : declared;
    const scalar = typeof type === 'string';
    const field: Field = {
      next: undefined,
      name,
      opening: Source.of(`"${name}":`),
      number,
      type: scalar ? type : 'message',
      message: scalar ? undefined : type,
      repeated,
      names,
    };
    message.fields.set(name, field).set(
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      field,
    );
  }
  return message;
}

const message = (specs: Record<string, Spec>): Message =>
  define({ next: undefined, fields: new Map(), isRecord: false }, specs);
const record = (specs: Record<string, Spec>): Message =>
  define({ next: undefined, fields: new Map(), isRecord: true }, specs);
const prefixed = (prefix: string, names: string): string[] => names.split(' ').map((name) => `${prefix}_${name}`);

const anyValue = message({});
const keyValue = message({ key: [1, 'string'], value: [2, anyValue] });
define(anyValue, {
  stringValue: [1, 'string'],
  boolValue: [2, 'bool'],
  intValue: [3, 'varint'],
  doubleValue: [4, 'double'],
  arrayValue: [5, message({ values: [1, [anyValue]] })],
  kvlistValue: [6, message({ values: [1, [keyValue]] })],
  bytesValue: [7, 'bytes'],
});

const span = record({
  traceId: [1, 'id'],
  spanId: [2, 'id'],
  traceState: [3, 'string'],
  parentSpanId: [4, 'id'],
  name: [5, 'string'],
  kind: [6, 'varint', prefixed('SPAN_KIND', 'UNSPECIFIED INTERNAL SERVER CLIENT PRODUCER CONSUMER')],
  startTimeUnixNano: [7, 'fixed64'],
  endTimeUnixNano: [8, 'fixed64'],
  attributes: [9, [keyValue]],
  droppedAttributesCount: [10, 'varint'],
  events: [11, [message({ timeUnixNano: [1, 'fixed64'], name: [2, 'string'], attributes: [3, [keyValue]] })]],
  droppedEventsCount: [12, 'varint'],
  links: [
    13,
    [
      message({
        traceId: [1, 'id'],
        spanId: [2, 'id'],
        traceState: [3, 'string'],
        attributes: [4, [keyValue]],
        flags: [6, 'fixed32'],
      }),
    ],
  ],
  droppedLinksCount: [14, 'varint'],
  status: [15, message({ message: [2, 'string'], code: [3, 'varint', prefixed('STATUS_CODE', 'UNSET OK ERROR')] })],
  flags: [16, 'fixed32'],
});

const SEVERITIES = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'].map(
  (name) => `${name} ${name}2 ${name}3 ${name}4`,
);

const logRecord = record({
  timeUnixNano: [1, 'fixed64'],
  severityNumber: [2, 'varint', prefixed('SEVERITY_NUMBER', `UNSPECIFIED ${SEVERITIES.join(' ')}`)],
  severityText: [3, 'string'],
  body: [5, anyValue],
  attributes: [6, [keyValue]],
  droppedAttributesCount: [7, 'varint'],
  flags: [8, 'fixed32'],
  traceId: [9, 'id'],
  spanId: [10, 'id'],
  observedTimeUnixNano: [11, 'fixed64'],
  eventName: [12, 'string'],
});

const exemplar = message({
  timeUnixNano: [2, 'fixed64'],
  asDouble: [3, 'double'],
  spanId: [4, 'id'],
  traceId: [5, 'id'],
  asInt: [6, 'sfixed64'],
  filteredAttributes: [7, [keyValue]],
});
const times: Record<string, Spec> = { startTimeUnixNano: [2, 'fixed64'], timeUnixNano: [3, 'fixed64'] };
const distribution: Record<string, Spec> = { ...times, count: [4, 'fixed64'], sum: [5, 'double'] };
const buckets = message({ offset: [1, 'sint32'], bucketCounts: [2, ['varint']] });

const points = (specs: Record<string, Spec>): Message =>
  message({
    dataPoints: [1, [record(specs)]],
    aggregationTemporality: [2, 'varint', prefixed('AGGREGATION_TEMPORALITY', 'UNSPECIFIED DELTA CUMULATIVE')],
    isMonotonic: [3, 'bool'],
  });
const numberPoints = points({
  ...times,
  asDouble: [4, 'double'],
  exemplars: [5, [exemplar]],
  asInt: [6, 'sfixed64'],
  attributes: [7, [keyValue]],
  flags: [8, 'varint'],
});

const metric = record({
  name: [1, 'string'],
  description: [2, 'string'],
  unit: [3, 'string'],
  gauge: [5, numberPoints],
  sum: [7, numberPoints],
  histogram: [
    9,
    points({
      ...distribution,
      bucketCounts: [6, ['fixed64']],
      explicitBounds: [7, ['double']],
      exemplars: [8, [exemplar]],
      attributes: [9, [keyValue]],
      flags: [10, 'varint'],
      min: [11, 'double'],
      max: [12, 'double'],
    }),
  ],
  exponentialHistogram: [
    10,
    points({
      ...distribution,
      attributes: [1, [keyValue]],
      scale: [6, 'sint32'],
      zeroCount: [7, 'fixed64'],
      positive: [8, buckets],
      negative: [9, buckets],
      flags: [10, 'varint'],
      exemplars: [11, [exemplar]],
      min: [12, 'double'],
      max: [13, 'double'],
      zeroThreshold: [14, 'double'],
    }),
  ],
  summary: [
    11,
    points({
      ...distribution,
      quantileValues: [6, [message({ quantile: [1, 'double'], value: [2, 'double'] })]],
      attributes: [7, [keyValue]],
      flags: [8, 'varint'],
    }),
  ],
});

function resources(scopesName: string, itemsName: string, item: Message): Spec {
  const scope = message({ name: [1, 'string'], version: [2, 'string'], attributes: [3, [keyValue]] });
  const scopes = message({ scope: [1, scope], [itemsName]: [2, [item]], schemaUrl: [3, 'string'] });
  const resource = message({ attributes: [1, [keyValue]] });
  return [1, [message({ resource: [1, resource], [scopesName]: [2, [scopes]], schemaUrl: [3, 'string'] })]];
}

/** Any of the three export requests. The key that is present says which. */
export const REQUEST = message({
  resourceSpans: resources('scopeSpans', 'spans', span),
  resourceMetrics: resources('scopeMetrics', 'metrics', metric),
  resourceLogs: resources('scopeLogs', 'logRecords', logRecord),
});
