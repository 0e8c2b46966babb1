// A list of attributes takes three columns. `shape` holds a type letter for each, then their keys, all between NULs.
// It is the same for most records of one kind, so it is stored once. Then come the plain values, in one string, and last
// the text values, which can expire without the others losing their keys.
import { AttributeKey, type Attribute } from '../../model/attributes.js';

/** Follows each plain value. UTF-8 never has this byte. */
export const VALUE_END = 0xff;

const MOST_SHAPES = 2048;
const MOST_KEYS_TO_REMEMBER = 256;
const known = new Map<number, { codes: number[]; shape: string }>();

function codeOf({ key, type, isText }: Attribute): number {
  return key.id * 256 + type + (isText ? 128 : 0);
}

export function shapeOf(attributes: Attribute[]): string {
  let hash = 0;
  for (const attribute of attributes) hash = (Math.imul(hash, 0x01000193) + codeOf(attribute)) & 0x3fffffff;
  const found = known.get(hash);
  if (found?.codes.length === attributes.length && attributes.every((each, at) => codeOf(each) === found.codes[at])) {
    return found.shape;
  }

  const ordered = [...attributes.filter(({ isText }) => !isText), ...attributes.filter(({ isText }) => isText)];
  const types = ordered.map(({ type }) => String.fromCharCode(type)).join('');
  const shape = [types, ...ordered.map(({ key }) => key.name)].join('\0');
  if (known.size >= MOST_SHAPES) known.clear();
  if (attributes.length <= MOST_KEYS_TO_REMEMBER) known.set(hash, { codes: attributes.map(codeOf), shape });
  return shape;
}

export interface Shape {
  types: string;
  keys: AttributeKey[];
}

export function parseShape(shape: string): Shape {
  const [types, ...names] = shape.split('\0');
  return { types, keys: names.map((name) => AttributeKey.for(name)) };
}
