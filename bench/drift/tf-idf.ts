import type { Row } from './data.js';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** A baseline with no model: 1 − the cosine of a goal's and an answer's words, weighted by their rarity in these rows. */
export function tfIdfDistance(rows: Row[]): (row: Row) => number {
  const texts = new Set(rows.flatMap(({ goal, output }) => [goal, output]));
  const textsWith = new Map<string, number>();
  for (const text of texts)
    for (const word of new Set(wordsOf(text))) textsWith.set(word, (textsWith.get(word) ?? 0) + 1);

  const vectorOf = (text: string): Map<string, number> => {
    const vector = new Map<string, number>();
    for (const word of wordsOf(text))
      vector.set(word, (vector.get(word) ?? 0) + Math.log(texts.size / textsWith.get(word)!));
    return vector;
  };
  return ({ goal, output }) => {
    const [a, b] = [vectorOf(goal), vectorOf(output)];
    const dot = [...a].reduce((sum, [word, weight]) => sum + weight * (b.get(word) ?? 0), 0);
    return 1 - dot / (Math.hypot(...a.values()) * Math.hypot(...b.values()) || 1);
  };
}
