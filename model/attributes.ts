import { strings } from './bytes/interner.js';
import type { Passage } from './bytes/passages.js';
import { NO_BYTES, Source } from './bytes/source.js';
import { parseJson } from './json.js';

/** The codes are stored. A value that is not a string is kept as text: digits, base64 for bytes, JSON when nested. */
export const ValueType = { string: 115, int: 105, double: 100, bool: 98, bytes: 120, json: 106, empty: 110 } as const;
export type ValueType = (typeof ValueType)[keyof typeof ValueType];

const MOST_KEYS = 20_000;
const keys = new Map<string, AttributeKey>();
let keyCount = 0;

/** One object for each key name, so that what is known about a key is worked out once. */
export class AttributeKey {
  readonly id = keyCount++;
  readonly name: string;
  readonly source: Source;
  /** Where the decoder last put this key in a list: how it finds a repeated one. */
  slot = 0;
  /** Notes kept by `perKey`. */
  readonly notes: unknown[] = [];

  private constructor(name: string) {
    this.name = name;
    this.source = Source.of(name);
  }

  static for(name: string): AttributeKey {
    let key = keys.get(name);
    // NUL separates keys in storage.
    if (!key && name.includes('\0')) return AttributeKey.for(name.replaceAll('\0', '\ufffd'));
    if (!key) keys.set(name, (key = new AttributeKey(name)));
    return key;
  }

  /** Bounds memory when senders invent keys. Call it between requests; true means that all keys were forgotten. */
  static forgetIfMany(): boolean {
    if (keys.size <= MOST_KEYS) return false;
    keys.clear();
    return true;
  }
}

let noteCount = 0;

/** Caches a function of a key's name on the key itself. `compute` must not return undefined. */
export function perKey<T>(compute: (name: string) => T): (key: AttributeKey) => T {
  const index = noteCount++;
  return (key) => (key.notes[index] ??= compute(key.name)) as T;
}

/** A key and its value. The value stays a range of the bytes that it arrived in until something reads it. */
export class Attribute {
  readonly key: AttributeKey;
  type: ValueType = ValueType.empty;
  source: Source = NO_BYTES;
  start = 0;
  end = 0;
  /** A decoded int, double or bool, which has no bytes. */
  scalar: number | boolean | undefined = undefined;
  /** Whether it is stored with the text, which can expire before the numbers. */
  isText = false;
  /** For a long value, while it is as it was sent. */
  passage?: Passage = undefined;

  constructor(key: AttributeKey) {
    this.key = key;
  }

  static of(name: string, text: string, type: ValueType = ValueType.string): Attribute {
    const attribute = new Attribute(AttributeKey.for(name));
    attribute.replace(text, type);
    return attribute;
  }

  /** In bytes. */
  get size(): number {
    return this.end - this.start;
  }

  text(): string {
    return this.scalar === undefined ? strings.get(this.source, this.start, this.end) : String(this.scalar);
  }

  hash(seed = 0): number {
    return this.passage ? this.passage.hash(seed) : this.source.hash(this.start, this.end, seed);
  }

  /** A finite number, whether it was sent as one or as a string. */
  number(): number | undefined {
    const value = this.scalar ?? (this.size > 0 && this.size < 32 ? Number(this.text().trim() || NaN) : undefined);
    return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
  }

  flag(): boolean | undefined {
    const text = this.size > 5 ? '' : this.text().toLowerCase();
    return text === 'true' ? true : text === 'false' ? false : undefined;
  }

  /** The value with its type. An integer past 2^53 stays a string, as do bytes and numbers that JSON cannot hold. */
  value(): unknown {
    const text = this.text();
    switch (this.type) {
      case ValueType.int:
        return Number.isSafeInteger(Number(text)) ? Number(text) : text;
      case ValueType.double:
        return this.number() ?? text;
      case ValueType.bool:
        return text === 'true';
      case ValueType.json:
        return parseJson(text) ?? text;
      case ValueType.empty:
        return null;
      default:
        return text;
    }
  }

  /** The value as JSON text, with every digit of an integer. */
  json(): string {
    const { type } = this;
    if (type === ValueType.empty) return 'null';
    const quoted =
      type === ValueType.string ||
      type === ValueType.bytes ||
      (type === ValueType.double && this.number() === undefined);
    return quoted ? JSON.stringify(this.text()) : this.text();
  }

  replace(text: string, type: ValueType = this.type): void {
    this.point(type, Source.of(text));
  }

  point(type: ValueType, source: Source, start = 0, end = source.buffer.length): void {
    this.type = type;
    this.source = source;
    this.start = start;
    this.end = end;
    this.scalar = undefined;
    this.passage = undefined;
  }
}

export function findAttribute(attributes: Attribute[], name: string): Attribute | undefined {
  for (const attribute of attributes) if (attribute.key.name === name) return attribute;
  return undefined;
}

/** An attribute's text, unless it is absent or empty. */
export function textAttribute(attributes: Attribute[], name: string): string | undefined {
  return findAttribute(attributes, name)?.text() || undefined;
}

export function numberAttribute(attributes: Attribute[], name: string): number | undefined {
  return findAttribute(attributes, name)?.number();
}

export function flagAttribute(attributes: Attribute[], name: string): boolean | undefined {
  return findAttribute(attributes, name)?.flag();
}

export function attributeValues(attributes: Attribute[]): Record<string, unknown> {
  return Object.fromEntries(attributes.map((attribute) => [attribute.key.name, attribute.value()]));
}
