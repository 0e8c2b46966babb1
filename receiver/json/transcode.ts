import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { strings } from '../../model/bytes/interner.js';
import { Refusal } from '../../model/errors.js';
import type { Signal } from '../../model/vocabulary.js';
import { BYTES, REJECTION_TAG } from '../protobuf/wire.js';
import { Mismatch, writeScalar } from './scalars.js';
import { CLOSE_ARRAY, CLOSE_OBJECT, JsonScanner, OPEN_ARRAY, OPEN_OBJECT } from './scanner.js';
import { REQUEST, type Field, type Message, type Precedent } from './schema.js';

const NULL_START = 'n'.charCodeAt(0);
const SIGNAL_OF: Record<string, Signal> = { resourceSpans: 'traces', resourceMetrics: 'metrics', resourceLogs: 'logs' };

export interface Transcoded {
  signal: Signal;
  bytes: Buffer;
}

/** Rewrites OTLP/JSON as protobuf, so that one decoder serves both. It returns a request for each signal in the body. */
export function transcodeJson(body: Buffer, scratch?: Buffer): Transcoded[] {
  const json = new JsonScanner(body);
  const requests: Transcoded[] = [];
  if (json.peek() === -1) return requests;
  if (json.peek() !== OPEN_OBJECT) throw json.fault('an object');
  const out = new ByteWriter(scratch);
  try {
    for (let more = json.begin(CLOSE_OBJECT); more; more = json.more(CLOSE_OBJECT)) {
      const start = out.length;
      const field = readKey(json, REQUEST, REQUEST);
      writeField(json, field, out);
      if (field) requests.push({ signal: SIGNAL_OF[field.name], bytes: out.bytes().subarray(start) });
    }
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    throw new Refusal('bad-request', `The body is not an OTLP request: ${error.message}, at byte ${json.pos}.`);
  }
  if (json.peek() !== -1) throw json.fault('the end of the body');
  return requests;
}

function readKey(json: JsonScanner, message: Message, precedent: Precedent): Field | undefined {
  if (precedent.next && json.skipExactly(precedent.next.opening)) return precedent.next;
  json.key();
  const name = json.escaped ? json.token() : strings.get(json.source, json.start, json.end);
  return (precedent.next = message.fields.get(name));
}

/** Unknown keys and nulls are passed over, as the protocol requires. */
function writeField(json: JsonScanner, field: Field | undefined, out: ByteWriter): void {
  if (!field || json.peek() === NULL_START) {
    json.skipValue();
  } else if (!field.repeated) {
    writeValue(json, field, out);
  } else {
    if (json.peek() !== OPEN_ARRAY) throw new Mismatch(field, 'an array');
    for (let more = json.begin(CLOSE_ARRAY); more; more = json.more(CLOSE_ARRAY)) writeValue(json, field, out);
  }
}

function writeValue(json: JsonScanner, field: Field, out: ByteWriter): void {
  if (field.type !== 'message') return writeScalar(json, field, field.type, out);
  const message = field.message as Message;
  out.varint((field.number << 3) | BYTES);
  const start = out.open();
  if (message.isRecord) writeRecord(json, field, out);
  else writeMessage(json, field, out);
  out.close(start);
}

function writeMessage(json: JsonScanner, field: Field, out: ByteWriter): void {
  if (json.peek() === NULL_START) return json.skipValue();
  if (json.peek() !== OPEN_OBJECT) throw new Mismatch(field, 'an object');
  const message = field.message as Message;
  let member: Field | undefined;
  for (let more = json.begin(CLOSE_OBJECT); more; more = json.more(CLOSE_OBJECT)) {
    member = readKey(json, message, member ?? message);
    writeField(json, member, out);
  }
}

/** A record with a field of the wrong type is replaced by the reason, for the decoder to report. */
function writeRecord(json: JsonScanner, field: Field, out: ByteWriter): void {
  const { pos, depth } = json;
  const start = out.length;
  try {
    writeMessage(json, field, out);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    json.pos = pos;
    json.depth = depth;
    json.skipValue();
    out.length = start;
    out.varint(REJECTION_TAG);
    out.string(`its ${error.message}`);
  }
}
