import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import { BYTES, FIXED32, FIXED64, VARINT } from '../protobuf/wire.js';
import { QUOTE, type JsonScanner } from './scanner.js';
import type { Field, Scalar } from './schema.js';

/** Valid JSON of the wrong type or form for its field. */
export class Mismatch extends Error {
  constructor(field: Field, expected: string) {
    super(`"${field.name}" is not ${expected}`);
  }
}

const WIRE_TYPES: Record<Scalar, number> = {
  string: BYTES,
  bytes: BYTES,
  id: BYTES,
  bool: VARINT,
  varint: VARINT,
  sint32: VARINT,
  fixed32: FIXED32,
  fixed64: FIXED64,
  sfixed64: FIXED64,
  double: FIXED64,
};
const NIBBLES = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);

/** Writes the JSON value at the scanner's position as a protobuf field. */
export function writeScalar(json: JsonScanner, field: Field, type: Scalar, out: ByteWriter): void {
  const quoted = json.peek() === QUOTE;
  if (type === 'string' || type === 'bytes' || type === 'id') {
    if (!quoted) throw new Mismatch(field, 'a string');
    out.varint((field.number << 3) | BYTES);
    const start = out.open();
    json.string(type === 'string' ? out : undefined);
    if (type === 'id') writeId(json, out);
    else if (type === 'bytes') out.raw(Buffer.from(json.token(), 'base64'));
    return out.close(start);
  }

  out.varint((field.number << 3) | WIRE_TYPES[type]);
  if (quoted) json.string();
  else json.literal();
  if (type === 'bool') {
    const token = json.token();
    if (token !== 'true' && token !== 'false') throw new Mismatch(field, 'true or false');
    out.uint8(token === 'true' ? 1 : 0);
  } else if (type === 'double') {
    const token = json.token();
    const value = Number(token || NaN);
    if (Number.isNaN(value) && token !== 'NaN') throw new Mismatch(field, 'a number');
    out.float64(value);
  } else if (!writePlainInteger(json, type, out)) {
    writeAnyInteger(json.token(), field, type, out);
  }
}

/** Hex is the rule. UUIDs, a 0x prefix and base64 (which is how protobuf libraries write JSON) are read too. */
function writeId(json: JsonScanner, out: ByteWriter): void {
  const { buffer } = json.source;
  const before = out.length;
  let nibbles = (json.end - json.start) % 16 === 0 ? 0 : -1;
  for (let at = json.start; at < json.end && nibbles >= 0; at += 2) {
    const byte = (NIBBLES[buffer[at]] << 4) | NIBBLES[buffer[at + 1]];
    out.uint8(byte);
    nibbles |= byte;
  }
  if (nibbles >= 0) return;
  out.length = before;
  const token = json.token();
  const hex = token.replace(/^0x|-/g, '');
  if (/^(?:[0-9a-f]{16}){1,2}$/i.test(hex)) out.raw(Buffer.from(hex, 'hex'));
  else if (/^(?:[\w+/-]{11}=?|[\w+/-]{22}(?:==)?)$/.test(token)) out.raw(Buffer.from(token, 'base64'));
}

/** The common case, without making a string: up to 19 digits and nothing else. */
function writePlainInteger({ source, start, end }: JsonScanner, type: Scalar, out: ByteWriter): boolean {
  const wide = type === 'fixed64' || type === 'sfixed64';
  if (start === end || end - start > (wide ? 19 : 9) || type === 'sint32') return false;
  // Two 32-bit halves, each small enough to stay exact when it takes six more digits.
  let high = 0;
  let low = 0;
  for (let at = start; at < end;) {
    let digits = 0;
    let scale = 1;
    for (; at < end && scale < 1e6; at++, scale *= 10) {
      const digit = source.buffer[at] - 48;
      if (digit < 0 || digit > 9) return false;
      digits = digits * 10 + digit;
    }
    const sum = low * scale + digits;
    const carry = Math.floor(sum / 2 ** 32);
    low = sum - carry * 2 ** 32;
    high = high * scale + carry;
  }
  if (type === 'varint') out.varint(low);
  else out.uint32(low);
  if (wide) out.uint32(high);
  return true;
}

function writeAnyInteger(token: string, field: Field, type: Scalar, out: ByteWriter): void {
  let value: bigint;
  if (/^-?\d{1,20}$/.test(token)) value = BigInt(token);
  else if (/^-?\d/.test(token) && Number.isInteger(Number(token))) value = BigInt(Number(token));
  else if (field.names && /^[A-Z_\d]+$/.test(token)) value = BigInt(Math.max(0, field.names.indexOf(token)));
  else if (field.name === 'intValue') return writeAsDouble(token, field, out);
  else throw new Mismatch(field, 'a whole number');

  const signed = type !== 'fixed64' && type !== 'fixed32';
  if (value !== (signed ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value))) {
    if (field.name === 'intValue') return writeAsDouble(token, field, out);
    throw new Mismatch(field, 'within the range of 64 bits');
  }
  if (type === 'fixed32') return out.uint32(Number(BigInt.asUintN(32, value)));
  if (type === 'fixed64' || type === 'sfixed64') return out.bigUint64(BigInt.asUintN(64, value));
  let rest = BigInt.asUintN(64, type === 'sint32' ? (value << 1n) ^ (value >> 63n) : value);
  for (; rest > 127n; rest >>= 7n) out.uint8(Number(rest & 127n) | 128);
  out.uint8(Number(rest));
}

/** JavaScript senders put NaN, fractions and huge numbers in `intValue`. One odd attribute should not cost its span. */
function writeAsDouble(token: string, field: Field, out: ByteWriter): void {
  if (Number.isNaN(Number(token || NaN)) && token !== 'NaN') throw new Mismatch(field, 'a number');
  out.length--;
  out.varint((4 << 3) | FIXED64);
  out.float64(Number(token));
}
