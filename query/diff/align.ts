/** What two steps are matched on, as small numbers. Only steps of one kind are paired. */
export interface Traits {
  kind: number;
  agent: number;
  label: number;
  /** Everything that is compared. */
  whole: number;
}

/** Places in the two lists. A step with no partner has one only. */
export type Pair = [a: number | undefined, b: number | undefined];

/** The best alignment costs the product of the lengths, so it is found for this many steps at a time. */
const WINDOW = 96;

/**
 * Aligns two lists in near-linear time. Long ones are first pinned together at the steps that each has just once,
 * so that they fall into line again after an insertion of any length.
 */
export function align(a: Traits[], b: Traits[]): Pair[] {
  const pairs: Pair[] = [];
  const scores = new Uint16Array((WINDOW + 1) ** 2);
  let [i, j] = [0, 0];

  const alignWindow = (endA: number, endB: number): void => {
    const [fromA, fromB] = [i, j];
    const [rows, columns] = [Math.min(WINDOW, endA - i), Math.min(WINDOW, endB - j)];
    const width = columns + 1;
    scores.fill(0, 0, (rows + 1) * width);
    for (let row = rows - 1; row >= 0; row--) {
      for (let column = columns - 1, cell = row * width + column; column >= 0; column--, cell--) {
        const paired = likeness(a[i + row], b[j + column]) + scores[cell + width + 1];
        scores[cell] = Math.max(paired, scores[cell + width], scores[cell + 1]);
      }
    }
    // The far half of a window is judged without what follows it, so it is left for the next.
    const [untilA, untilB] = [i + rows < endA ? i + rows / 2 : endA, j + columns < endB ? j + columns / 2 : endB];
    while (i < untilA && j < untilB) {
      const cell = (i - fromA) * width + j - fromB;
      const gain = likeness(a[i], b[j]);
      if (gain > 0 && scores[cell] === gain + scores[cell + width + 1]) pairs.push([i++, j++]);
      else pairs.push(scores[cell] === scores[cell + width] ? [i++, undefined] : [undefined, j++]);
    }
  };

  const pins = Math.max(a.length, b.length) > WINDOW ? inOrder(uniquePairs(a, b)) : [];
  for (const [endA, endB] of [...pins, [a.length, b.length]]) {
    while (i < endA && j < endB) {
      if (a[i].whole === b[j].whole) pairs.push([i++, j++]);
      else alignWindow(endA, endB);
    }
    while (i < endA) pairs.push([i++, undefined]);
    while (j < endB) pairs.push([undefined, j++]);
    if (i < a.length) pairs.push([i++, j++]);
  }
  return pairs;
}

function likeness(a: Traits, b: Traits): number {
  if (a.kind !== b.kind) return 0;
  return 1 + (a.agent === b.agent ? 1 : 0) + (a.label === b.label ? 3 : 0) + (a.whole === b.whole ? 2 : 0);
}

function uniquePairs(a: Traits[], b: Traits[]): [number, number][] {
  const [inA, inB] = [a, b].map((list) => {
    const places = new Map<number, number>();
    list.forEach(({ whole }, index) => places.set(whole, places.has(whole) ? -1 : index));
    return places;
  });
  return [...inA].map(([whole, i]): [number, number] => [i, inB.get(whole) ?? -1]).filter(([i, j]) => i >= 0 && j >= 0);
}

/** The longest chain of pairs that rises on both sides, by patience sorting. They already rise on the first. */
function inOrder(pairs: [number, number][]): [number, number][] {
  const piles: number[] = [];
  const before = pairs.map(([, j], index) => {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[piles[middle]][1] < j) low = middle + 1;
      else high = middle;
    }
    piles[low] = index;
    return low > 0 ? piles[low - 1] : -1;
  });
  const chain: [number, number][] = [];
  for (let index = piles.at(-1) ?? -1; index >= 0; index = before[index]) chain.push(pairs[index]);
  return chain.reverse();
}
