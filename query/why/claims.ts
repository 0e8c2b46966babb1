import { clip } from '../../model/format.js';
import type { Step } from '../../model/step.js';
import type { Claim } from '../../model/why.js';

const LONGEST_QUOTE = 160;

export function claim({ spanId, traceId }: Step, text: string): Claim {
  return { text, spanId, traceId };
}

/** The start of a text, on one line. */
export function quote(text: string): string {
  return `“${clip(
    text
      .slice(0, LONGEST_QUOTE * 8)
      .replace(/\s+/g, ' ')
      .trim(),
    LONGEST_QUOTE,
  )}”`;
}

/** "a", "a and b", "a, b and c". Past `most`, the rest are counted. */
export function listed(items: string[], most = 6): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

export function largest<Item>(items: Item[], size: (item: Item) => number): Item {
  return items.reduce((a, b) => (size(b) > size(a) ? b : a));
}
