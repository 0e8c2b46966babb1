import type { ReactNode } from 'react';
import type { List } from '../api/use-list.js';
import { useRowKeys } from '../shell/keys.js';
import { Pending } from './notice.js';

interface Props<Item> {
  list: List<Item, unknown>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A list's rows, or why there are none. Rows that are already shown stay while the collector is away. */
export function ListBody<Item>({ list: { items, error, more }, empty, children }: Props<Item>): ReactNode {
  useRowKeys();
  if (!items || error?.status) return <Pending error={error} />;
  if (items.length === 0) return empty;
  return (
    <div className="scroller">
      {children(items)}
      {more && (
        <div className="padded">
          <button type="button" className="button" onClick={more}>
            Show more
          </button>
        </div>
      )}
    </div>
  );
}
