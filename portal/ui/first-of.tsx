import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../model/format.js';

interface Props<Item> {
  items: Item[];
  count: number;
  children: (item: Item, index: number) => ReactNode;
}

const MORE_AT_ONCE = 500;

/** Draws the first items of a list that could be very long, and more on request. */
export function FirstOf<Item>({ items, count, children }: Props<Item>): ReactNode {
  const [extra, setExtra] = useState(0);
  const left = items.length - count - extra;
  return (
    <>
      {items.slice(0, count + extra).map(children)}
      {left > 0 && (
        <button type="button" className="link small" onClick={() => setExtra(extra + MORE_AT_ONCE)}>
          {formatNumber(left)} more
        </button>
      )}
    </>
  );
}
