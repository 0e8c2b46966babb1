import { Attribute, ValueType } from '../../model/attributes.js';
import type { ByteWriter } from '../../model/bytes/byte-writer.js';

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
