import protobuf from 'protobufjs/minimal.js';
import { REQUEST, type Field, type Message } from '../../receiver/json/schema.js';

export type Json = Record<string, unknown>;

export interface Span extends Json {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  endTimeUnixNano: string;
}

/** One process's spans, in the order in which they end. */
export interface Export {
  resource: Json;
  scope: Json;
  spans: Span[];
}

export function keyValues(attributes: Record<string, string | number | string[] | undefined>): Json[] {
  const valueOf = (value: string | number | string[]): Json =>
    typeof value === 'string'
      ? { stringValue: value }
      : typeof value === 'number'
        ? { intValue: String(value) }
        : { arrayValue: { values: value.map(valueOf) } };
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: valueOf(value) }],
  );
}

export function traceRequest(exports: Export[]): Json {
  return { resourceSpans: exports.map(({ resource, scope, spans }) => ({ resource, scopeSpans: [{ scope, spans }] })) };
}

/** An OTLP/JSON request as canonical protobuf. */
export function toProtobuf(request: Json): Buffer {
  return Buffer.from(writeMessage(protobuf.Writer.create(), REQUEST, request).finish());
}

function writeMessage(writer: protobuf.Writer, message: Message, json: Json): protobuf.Writer {
  for (const name in json) {
    const field = message.fields.get(name);
    const value = json[name];
    if (!field || value === undefined || value === null) continue;
    for (const item of field.repeated ? (value as unknown[]) : [value])
      writeValue(writer, field, item as string & number);
  }
  return writer;
}

function writeValue(writer: protobuf.Writer, { number, type, message, names }: Field, value: string & number): unknown {
  const tag = (wireType: number): protobuf.Writer => writer.uint32((number << 3) | wireType);
  switch (type) {
    case 'message':
      return writeMessage(tag(2).fork(), message as Message, value as unknown as Json).ldelim();
    case 'string':
      return tag(2).string(value);
    case 'id':
    case 'bytes':
      return tag(2).bytes(Buffer.from(value, type === 'id' ? 'hex' : 'base64'));
    case 'bool':
      return tag(0).bool(Boolean(value));
    case 'varint':
      return tag(0).int64(names?.includes(value) ? names.indexOf(value) : Number(value));
    case 'sint32':
      return tag(0).sint32(value);
    case 'fixed32':
      return tag(5).fixed32(value);
    case 'double':
      return tag(1).double(value);
    default: {
      const whole = BigInt.asUintN(64, BigInt(value));
      return tag(1)
        .fixed32(Number(whole & 0xffffffffn))
        .fixed32(Number(whole >> 32n));
    }
  }
}
