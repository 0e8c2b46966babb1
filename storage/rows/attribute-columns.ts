// A list of attributes takes three columns. `shape` holds a type letter for each, then their keys, all between NULs.
// It is the same for most records of one kind, so it is stored once. Then come the plain values, and last the text
// values, which can expire without the others losing their keys.
import { Attribute, AttributeKey, ValueType } from '../../model/attributes.js';
import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { RowReader } from './row-reader.js';

/** In the stored order: text last. */
export function textLast(attributes: Attribute[]): Attribute[] {
  if (!attributes.some((attribute) => attribute.isText)) return attributes;
  return [...attributes.filter(({ isText }) => !isText), ...attributes.filter(({ isText }) => isText)];
}

export function writeShape(out: ByteWriter, ordered: Attribute[]): void {
  const start = out.open();
  for (const { type } of ordered) out.uint8(type);
  for (const { key } of ordered) {
    out.uint8(0);
    out.append(key.source);
  }
  out.close(start);
}

export function writeValues(out: ByteWriter, attributes: Attribute[], text: boolean): void {
  let count = 0;
  for (const { isText } of attributes) if (isText === text) count++;
  out.varint(count);
  if (count > 0) for (const attribute of attributes) if (attribute.isText === text) writeValue(out, attribute);
}

export function writeValue(out: ByteWriter, attribute: Attribute): void {
  if (attribute.scalar !== undefined) return out.string(String(attribute.scalar));
  out.varint(attribute.size);
  out.copy(attribute.source, attribute.start, attribute.end);
}

/** Attributes as a JSON object, for the few places that are not worth columns. */
export function attributesJson(attributes: Attribute[]): string {
  return `{${attributes.map((attribute) => `${JSON.stringify(attribute.key.name)}:${attribute.json()}`).join(',')}}`;
}

export function attributesFromJson(values: Record<string, unknown> = {}): Attribute[] {
  return Object.entries(values).map(([name, value]) => {
    if (typeof value === 'string') return Attribute.of(name, value);
    if (value === null) return Attribute.of(name, '', ValueType.empty);
    if (typeof value === 'object') return Attribute.of(name, JSON.stringify(value), ValueType.json);
    const numeric = Number.isInteger(value) ? ValueType.int : ValueType.double;
    return Attribute.of(name, String(value), typeof value === 'boolean' ? ValueType.bool : numeric);
  });
}

export interface Shape {
  types: string;
  keys: AttributeKey[];
}

export function parseShape(shape: string): Shape {
  const [types, ...names] = shape.split('\0');
  return { types, keys: names.map((name) => AttributeKey.for(name)) };
}

/** Adds an array of values to a list. They stay ranges of the reply. */
export function readValues(row: RowReader, { types, keys }: Shape, list: Attribute[], text: boolean): void {
  for (let count = row.uint32(); count > 0; count--) {
    const attribute = new Attribute(keys[list.length]);
    attribute.point(types.charCodeAt(list.length) as ValueType, row.source, row.take(), row.pos);
    attribute.isText = text;
    list.push(attribute);
  }
}
