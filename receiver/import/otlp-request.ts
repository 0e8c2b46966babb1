// Looks into OTLP/JSON requests as bytes. Parsing them would round 64-bit numbers.
import type { Signal } from '../../model/vocabulary.js';
import { CLOSE_ARRAY, CLOSE_OBJECT, JsonScanner, OPEN_ARRAY, OPEN_OBJECT } from '../json/scanner.js';

const LIST_KEYS: Record<Signal, string> = {
  traces: 'resourceSpans',
  metrics: 'resourceMetrics',
  logs: 'resourceLogs',
};
export const RECORD_NOUNS: Record<Signal, string> = { traces: 'span', metrics: 'metric point', logs: 'log record' };

const SIGNAL_OF = new Map(Object.entries(LIST_KEYS).map(([signal, key]) => [key, signal as Signal]));
const RECORD_LISTS = /^(spans|logRecords|dataPoints)$/;
const CONTAINERS = /^((resource|scope)(Spans|Metrics|Logs)|metrics|gauge|sum|(h|exponentialH)istogram|summary)$/;

/** One signal's list of resources, without its brackets. */
export interface ResourceList {
  signal: Signal;
  items: Buffer;
  records: number;
}

/** The lists in a request: none, if it is some other JSON. Throws a `Refusal` if it is not JSON. */
export function resourceLists(bytes: Buffer): ResourceList[] {
  const json = new JsonScanner(bytes);
  const lists: ResourceList[] = [];
  eachKey(json, (key) => {
    const signal = SIGNAL_OF.get(key);
    if (!signal || json.peek() !== OPEN_ARRAY) return json.skipValue();
    const start = json.pos;
    const records = countRecords(json, key);
    lists.push({ signal, items: bytes.subarray(start + 1, json.pos - 1), records });
  });
  return lists;
}

export function requestOf(signal: Signal, lists: Buffer[]): Buffer {
  const comma = Buffer.from(',');
  const items = lists.flatMap((list, index) => (index === 0 ? [list] : [comma, list]));
  return Buffer.concat([Buffer.from(`{"${LIST_KEYS[signal]}":[`), ...items, Buffer.from(']}')]);
}

/** Two requests that share out the outermost list with several items. A single record cannot be halved. */
export function halve(request: Buffer): Buffer[] | undefined {
  const json = new JsonScanner(request);
  let halves: Buffer[] | undefined;
  const visit = (key: string): void => {
    if (halves || !(CONTAINERS.test(key) || RECORD_LISTS.test(key))) return json.skipValue();
    if (json.peek() !== OPEN_ARRAY) return eachKey(json, visit);
    const { pos: open, depth } = json;
    const ends: number[] = [];
    eachItem(json, () => {
      json.skipValue();
      json.peek();
      ends.push(json.pos);
    });
    if (ends.length > 1) {
      const comma = ends[(ends.length >> 1) - 1];
      halves = [
        Buffer.concat([request.subarray(0, comma), request.subarray(json.pos - 1)]),
        Buffer.concat([request.subarray(0, open + 1), request.subarray(comma + 1)]),
      ];
    } else if (CONTAINERS.test(key)) {
      Object.assign(json, { pos: open, depth });
      eachItem(json, () => eachKey(json, visit));
    }
  };
  eachKey(json, visit);
  return halves;
}

function countRecords(json: JsonScanner, key: string): number {
  let count = 0;
  const descend = (): void => eachKey(json, (inner) => (count += countRecords(json, inner)));
  if (RECORD_LISTS.test(key)) {
    eachItem(json, () => {
      json.skipValue();
      count++;
    });
  } else if (!CONTAINERS.test(key)) json.skipValue();
  else if (json.peek() === OPEN_ARRAY) eachItem(json, descend);
  else descend();
  return count;
}

/** `visit` gets each key in lowerCamelCase, and must step over its value. */
function eachKey(json: JsonScanner, visit: (key: string) => void): void {
  if (json.peek() !== OPEN_OBJECT) return json.skipValue();
  for (let more = json.begin(CLOSE_OBJECT); more; more = json.more(CLOSE_OBJECT)) {
    json.key();
    visit(json.token().replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()));
  }
}

function eachItem(json: JsonScanner, visit: () => void): void {
  if (json.peek() !== OPEN_ARRAY) return json.skipValue();
  for (let more = json.begin(CLOSE_ARRAY); more; more = json.more(CLOSE_ARRAY)) visit();
}
