import { clip } from '../../model/format.js';

/** In characters: about 8,000 tokens. */
export const LONGEST_REPLY = 24_000;
export const LONGEST_ERROR = 2000;

/** Ever tighter limits on the length of a text and of a list. */
const CUTS = [
  [8000, 200],
  [2000, 100],
  [800, 100],
  [400, 40],
  [200, 15],
  [100, 5],
  [60, 2],
];

/** A value as JSON that fits a reply. It stays valid JSON, and says where it was cut. */
export function boundedJson(value: unknown, room = LONGEST_REPLY): string {
  let json = JSON.stringify(value, rounded);
  for (const [longestText, longestList] of CUTS) {
    if (json.length <= room) return json;
    json = JSON.stringify(value, (key, part: unknown) => rounded(key, cut(part, longestText, longestList)));
  }
  return json.length <= room ? json : JSON.stringify({ cut: clip(json, room / 3) });
}

/** Sums of floats end in noise, which costs a model tokens. */
function rounded(key: string, value: unknown): unknown {
  if (typeof value !== 'number' || Number.isInteger(value)) return value;
  return key.endsWith('Ms') ? Math.round(value * 10) / 10 : Number(value.toPrecision(12));
}

/** A list keeps both ends: the last messages of a conversation matter as much as the first. */
function cut(value: unknown, longestText: number, longestList: number): unknown {
  if (typeof value === 'string' && value.length > longestText)
    return `${clip(value, longestText)} [cut from ${value.length} characters]`;
  if (!Array.isArray(value) || value.length <= longestList + 1) return value;
  const half = Math.ceil(longestList / 2);
  return [...value.slice(0, half), `[${value.length - 2 * half} items left out]`, ...value.slice(-half)];
}

/** As many of the first items as fit in this many characters of JSON, and at least one. */
export function fitting<Item>(items: Item[], room: number): Item[] {
  const count = items.findIndex((item, index) => (room -= JSON.stringify(item).length + 1) < 0 && index > 0);
  return count < 0 ? items : items.slice(0, count);
}
