import { EventSourceParserStream } from 'eventsource-parser/stream';
import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import type { RunRef } from '../../model/api/runs.js';
import { request, withQuery } from './client.js';

const RECONNECT_MS = 3000;

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** Read with fetch, because EventSource cannot send a key. */
async function follow(path: string, signal: AbortSignal, onBatch: () => Promise<unknown>): Promise<void> {
  const { body } = await request(path, signal);
  const events = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  let unread = false;
  let refreshing = false;
  async function refresh(): Promise<void> {
    for (refreshing = true; unread && !signal.aborted; await onBatch()) unread = false;
    refreshing = false;
  }
  for (let next = await events.read(); !next.done; next = await events.read()) {
    if (next.value.event !== 'caught-up') unread = true;
    else if (!refreshing) void refresh();
  }
}

/**
 * Calls back, one call at a time, when more of a run has been stored.
 * A hidden tab lets go of its stream, since a browser allows a host only six.
 */
export function useArrivals({ runId, tenant }: RunRef, onArrival: () => Promise<unknown>): void {
  const visible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const onBatch = useEffectEvent(onArrival);
  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    async function keepFollowing(): Promise<void> {
      while (!stop.signal.aborted) {
        // The top bar says when the collector is away.
        await follow(withQuery('/tail', { run: runId, tenant }), stop.signal, () => onBatch()).catch(() => {});
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
        if (!stop.signal.aborted) await onBatch();
      }
    }
    void keepFollowing();
    return () => stop.abort();
  }, [runId, tenant, visible]);
}
