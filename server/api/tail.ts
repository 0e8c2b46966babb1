import { once } from 'node:events';
import { streamSSE } from 'hono/streaming';
import { resolveRun } from '../../query/resolve-run.js';
import { Tail } from '../../query/tail.js';
import type { Collector } from '../collector.js';
import type { Api } from './context.js';
import { flag, parameters, text } from './parameters.js';

/** Proxies drop a connection that is silent for long. */
const HEARTBEAT_MS = 15_000;
const PARAMETERS = {
  since: text,
  run: text,
  follow: flag,
  tenant: text,
  service: text,
  environment: text,
  agent: text,
};

export function tailRoutes(app: Api, { id, arrivals, pipeline, log }: Collector): void {
  app.get('/api/tail', async (context) => {
    const { reader } = context.var;
    const { since, run: given, follow = true, ...filters } = parameters(context, PARAMETERS);
    const run = given === undefined ? undefined : await resolveRun(reader, given, filters.tenant);
    // A browser reconnects to the same URL, so the header must win.
    const start = context.req.header('Last-Event-ID') || (since ?? arrivals.storedThrough());
    const tail = new Tail(reader, id, { ...filters, run }, start);
    if (!follow) await pipeline.flush();

    context.header('X-Accel-Buffering', 'no');
    return streamSSE(context, async (stream) => {
      const gone = new AbortController();
      stream.onAbort(() => gone.abort());
      try {
        do {
          // Listening first, so that what is stored during the read is not left waiting for the heartbeat.
          const signal = AbortSignal.any([gone.signal, AbortSignal.timeout(HEARTBEAT_MS)]);
          const more = once(pipeline, 'stored', { signal }).catch(() => {});
          for await (const events of tail.readThrough(arrivals.storedThrough())) {
            await stream.write(events.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
            if (stream.aborted) return;
          }
          await stream.writeSSE({ event: 'caught-up', id: tail.id, data: '{}' });
          if (follow) await more;
        } while (follow && !stream.aborted);
      } catch (error) {
        // The stream ends without `caught-up`, and the client resumes from its last id.
        log.warn({ kind: (error as { type?: string }).type ?? (error as Error).name }, 'a tail was cut short');
      }
    });
  });
}
