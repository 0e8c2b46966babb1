import { isUtf8 } from 'node:buffer';
import { Attribute, AttributeKey, ValueType } from '../../model/attributes.js';
import { Interner } from '../../model/bytes/interner.js';
import { SHORTEST_PASSAGE } from '../../model/bytes/passages.js';
import { Source } from '../../model/bytes/source.js';
import { Refusal } from '../../model/errors.js';
import { MOST_NESTING } from '../../model/limits.js';
import { BYTES, FIXED64, VARINT, type Wire } from './wire.js';

const keys = new Interner(({ buffer }, start, end) => AttributeKey.for(buffer.toString('utf8', start, end)));

export function tooDeep(): Refusal {
  return new Refusal('bad-request', `A value is nested more than ${MOST_NESTING} levels deep.`);
}

export function forgetKeysIfMany(): void {
  if (AttributeKey.forgetIfMany()) keys.clear();
}

/** Reads a KeyValue field into a list. Of two with the same key, the last wins. */
export function readAttribute(wire: Wire, parentEnd: number, list: Attribute[]): void {
  const attribute = readKeyValue(wire, wire.enter(parentEnd), 0);
  const { key } = attribute;
  if (key.slot >= list.length || list[key.slot].key !== key) key.slot = list.length;
  list[key.slot] = attribute;
}

function readKeyValue(wire: Wire, end: number, depth: number): Attribute {
  let key: AttributeKey | undefined;
  let valueStart = end;
  let valueEnd = end;
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((1 << 3) | BYTES)) {
      key = keys.get(wire.source, wire.take(end), wire.pos);
    } else if (tag === ((2 << 3) | BYTES)) {
      valueStart = wire.take(end);
      valueEnd = wire.pos;
    } else wire.pass(tag);
  }
  wire.pos = valueStart;
  const attribute = readValue(wire, valueEnd, key ?? AttributeKey.for(''), depth);
  wire.pos = end;
  return attribute;
}

/** Reads an AnyValue that ends at `end`. */
export function readValue(wire: Wire, end: number, key: AttributeKey, depth = 0): Attribute {
  wire.countItem();
  const attribute = new Attribute(key);
  for (let tag; (tag = wire.next(end));) {
    switch (tag) {
      case (1 << 3) | BYTES:
        setString(attribute, wire, wire.take(end), wire.pos);
        break;
      case (2 << 3) | VARINT:
        setScalar(attribute, ValueType.bool, wire.bool());
        break;
      case (3 << 3) | VARINT:
        setScalar(attribute, ValueType.int, wire.integer());
        break;
      case (4 << 3) | FIXED64:
        setScalar(attribute, ValueType.double, wire.double());
        break;
      case (5 << 3) | BYTES:
        attribute.point(ValueType.json, readArray(wire, wire.enter(end), key, depth + 1));
        break;
      case (6 << 3) | BYTES:
        attribute.replace(`{${nestedItems(wire, wire.enter(end), undefined, depth + 1)}}`, ValueType.json);
        break;
      case (7 << 3) | BYTES:
        attribute.replace(wire.source.buffer.toString('base64', wire.take(end), wire.pos), ValueType.bytes);
        break;
      default:
        wire.pass(tag);
    }
  }
  return attribute;
}

function setString(attribute: Attribute, { source, passages }: Wire, start: number, end: number): void {
  attribute.point(ValueType.string, source, start, end);
  const passage = end - start < SHORTEST_PASSAGE ? undefined : passages.of(start, end);
  if (passage ? (passage.isText ||= isText(source, start, end)) : isText(source, start, end))
    attribute.passage = passage;
  // Decoding replaces what is not UTF-8.
  else attribute.replace(attribute.text());
}

function setScalar(attribute: Attribute, type: ValueType, value: number | bigint | boolean): void {
  if (typeof value === 'bigint') return attribute.replace(String(value), type);
  attribute.point(type, attribute.source, 0, 0);
  attribute.scalar = value;
}

/** Short lists, such as a finish reason, come again and again. */
const shortArrays = new Interner((): { json?: Source } => ({}));

function readArray(wire: Wire, end: number, key: AttributeKey, depth: number): Source {
  const known = depth === 1 ? shortArrays.get(wire.source, wire.pos, end) : {};
  known.json ??= Source.of(`[${nestedItems(wire, end, key, depth)}]`);
  wire.pos = end;
  return known.json;
}

/** The items of an array (which has its owner's key) or of a map (which has none), as JSON between commas. */
function nestedItems(wire: Wire, end: number, arrayKey: AttributeKey | undefined, depth: number): string {
  if (depth > MOST_NESTING) throw tooDeep();
  let json = '';
  for (let tag; (tag = wire.next(end));) {
    if (tag === ((1 << 3) | BYTES)) {
      const itemEnd = wire.enter(end);
      const item = arrayKey ? readValue(wire, itemEnd, arrayKey, depth) : readKeyValue(wire, itemEnd, depth);
      json += `${json && ','}${arrayKey ? '' : `${JSON.stringify(item.key.name)}:`}${item.json()}`;
    } else wire.pass(tag);
  }
  return json;
}

function isText(source: Source, start: number, end: number): boolean {
  const { buffer, view } = source;
  if (end - start <= 128) {
    let bits = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) bits |= view.getInt32(at);
    for (; at < end; at++) bits |= buffer[at];
    if ((bits & 0x80808080) === 0) return true;
  }
  return isUtf8(source.range(start, end));
}
