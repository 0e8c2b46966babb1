import { useMemo } from 'react';
import { navigate, useSearch } from 'wouter/use-browser-location';
import { withQuery, type Query } from '../api/client.js';

export type Params = Record<string, string | undefined>;

const parse = (search: string): Params => Object.fromEntries(new URLSearchParams(search));

/** What a view shows is in its URL, so that a link or a reload gives the same view. */
export function useParams(): Params {
  const search = useSearch();
  return useMemo(() => parse(search), [search]);
}

/** This view's URL with some parameters changed. */
export function hereWith(changes: Query): string {
  return withQuery(location.pathname, { ...parse(location.search), ...changes });
}

/** Replaces the entry in the history, so that Back leaves the view instead of undoing each key press. */
export function setParams(changes: Query, { replace = true } = {}): void {
  navigate(hereWith(changes), { replace });
}

/** Two tenants can use the same id, so a link names the tenant too. */
export function runUrl({ runId, tenant }: { runId: string; tenant?: string }, query: Query = {}): string {
  return withQuery(`/runs/${encodeURIComponent(runId)}`, { tenant, ...query });
}

export function sessionUrl(sessionId: string, tenant: string): string {
  return withQuery(`/sessions/${encodeURIComponent(sessionId)}`, { tenant });
}
