// A typed client for the collector's live events. It resumes after a lost connection, with no gap and no repeat.
//   npx tsx examples/tail-client.ts [URL] [SINCE]
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { TailEvent } from '../model/api/tail.js';

export interface TailOptions {
  /** An event's id, or '0' to replay. Without it, only new events come. */
  since?: string;
  run?: string;
  key?: string;
}

class Refused extends Error {}

export async function* tail(collector: string, { since, run, key }: TailOptions = {}): AsyncGenerator<TailEvent> {
  const url = new URL('/api/tail', collector);
  if (run) url.searchParams.set('run', run);
  for (; ; await sleep(1000)) {
    try {
      const headers = { ...(since && { 'Last-Event-ID': since }), ...(key && { Authorization: `Bearer ${key}` }) };
      const response = await fetch(url, { headers });
      if (!response.ok || !response.body) throw new (response.status < 500 ? Refused : Error)(await response.text());
      const messages = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { id, event, data } of messages) {
        // The `caught-up` events carry no record, but move the place to resume from.
        since = id;
        if (!event) yield JSON.parse(data) as TailEvent;
      }
    } catch (error) {
      if (error instanceof Refused) throw error;
      console.error(`No answer from ${url.origin}. Trying again…`);
    }
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [collector = 'http://127.0.0.1:4318', since] = process.argv.slice(2);
  for await (const { kind, tool, status, durationMs } of tail(collector, { since, key: process.env.SPANWAKE_KEY })) {
    if (kind === 'tool') console.log(JSON.stringify({ tool, status, durationMs }));
  }
}
