import useSWR, { type SWRConfiguration, type SWRResponse } from 'swr';
import type { ApiError } from '../../model/api.js';
import { currentKey, signOut } from './session.js';

export class RequestFailure extends Error {
  readonly status?: number;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

export type Query = Record<string, string | number | boolean | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/** Asks the collector's API. A refusal of the key in use signs out, which brings up the sign-in. */
export async function request(path: string, signal?: AbortSignal, key = currentKey()): Promise<Response> {
  const headers = new Headers(key ? { Authorization: `Bearer ${key}` } : {});
  const response = await fetch(`/api${path}`, { headers, signal }).catch(() => {
    throw new RequestFailure('The collector does not answer. Check that `spanwake serve` is running.');
  });
  if (response.ok) return response;
  if (response.status === 401 && key === currentKey()) signOut();
  const body = (await response.json().catch(() => undefined)) as ApiError | undefined;
  throw new RequestFailure(body?.error ?? `The collector answered ${response.status}.`, response.status);
}

export async function getJson<T>(path: string): Promise<T> {
  return (await request(path)).json() as Promise<T>;
}

export type Loaded<T> = SWRResponse<T, RequestFailure>;

/** With no path, nothing is fetched. */
export function useApi<T>(path: string | undefined, options?: SWRConfiguration<T, RequestFailure>): Loaded<T> {
  return useSWR<T, RequestFailure>(path, getJson<T>, options);
}

const RETRY_MS = 3000;

/** A request that the collector failed or missed is tried again at a steady pace. One that it refused is not. */
export const FETCHING: SWRConfiguration<unknown, RequestFailure> = {
  dedupingInterval: 500,
  onErrorRetry({ status = 500 }, _key, _config, retry, options) {
    if (status >= 500) setTimeout(() => retry(options), RETRY_MS);
  },
};
