import useSWRInfinite from 'swr/infinite';
import type { Page } from '../../model/api/filters.js';
import { getJson, withQuery, type Query, type RequestFailure } from './client.js';

/** Lists ask again, and do not follow the tail, so that they show what any collector stored. */
export const LIVE_EVERY_MS = 2500;

export interface List<Item, Reply = Page<Item>> {
  /** Undefined until the first page is here. */
  items?: Item[];
  first?: Reply;
  error?: RequestFailure;
  /** The items are those of the query before this one. */
  stale: boolean;
  /** Undefined at the end of the list. */
  more?: () => void;
}

/** A list that is read a page at a time, and keeps itself up to date while it is in view. */
export function useList<Item, Reply = Page<Item>>(
  path: string,
  query: Query,
  pageOf = (reply: Reply): Page<Item> => reply as Page<Item>,
): List<Item, Reply> {
  const keyOf = (_: number, before: Reply | null): string | null =>
    before && !pageOf(before).next ? null : withQuery(path, { ...query, cursor: before ? pageOf(before).next : '' });
  const { data, error, isLoading, setSize } = useSWRInfinite<Reply, RequestFailure>(keyOf, getJson, {
    refreshInterval: LIVE_EVERY_MS,
    keepPreviousData: true,
  });
  const pages = data?.map(pageOf);
  return {
    items: pages?.flatMap((page) => page.items),
    first: data?.[0],
    error,
    stale: isLoading,
    more: pages?.at(-1)?.next ? () => void setSize(pages.length + 1) : undefined,
  };
}
