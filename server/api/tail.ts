import { streamSSE } from 'hono/streaming';
import { resolveRun } from '../../query/resolve-run.js';
import { Tail } from '../../query/tail.js';
import { flushFor } from '../access/tenant-view.js';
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

export function tailRoutes(app: Api, { id, access, arrivals, pipeline, log }: Collector): void {
  app.get('/api/tail', async (context) => {
    const { reader } = context.var;
    const { since, run: given, follow = true, ...filters } = parameters(context, PARAMETERS);
    if (!follow) await flushFor(pipeline, reader.tenant);
    const run = given === undefined ? undefined : await resolveRun(reader, given, filters.tenant);
    // A browser reconnects to the same URL, so the header must win.
    const start = context.req.header('Last-Event-ID') || (since ?? arrivals.storedThrough());
    const tail = new Tail(reader, id, { ...filters, run }, start);
    const wasOpen = access.open;

    context.header('X-Accel-Buffering', 'no');
    return streamSSE(context, async (stream) => {
      let wake = (): void => {};
      const nudge = (): void => wake();
      const heartbeat = setInterval(nudge, HEARTBEAT_MS).unref();
      pipeline.on('stored', nudge);
      stream.onAbort(nudge);
      /** The stream outlives its request: the key may be revoked, or keys turned on, while it is open. */
      const mayGoOn = (): boolean =>
        !stream.aborted &&
        access.open === wasOpen &&
        Boolean(access.admit(context.req.header('authorization'), ['read', 'admin']));
      try {
        while (mayGoOn()) {
          // Made before the read, so that what is stored during it does not wait for the heartbeat.
          const more = new Promise<void>((resolve) => (wake = resolve));
          for await (const events of tail.readThrough(arrivals.storedThrough())) {
            if (!mayGoOn()) return;
            await stream.write(events.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
          }
          await stream.writeSSE({ event: 'caught-up', id: tail.id, data: '{}' });
          if (!follow) return;
          await more;
        }
      } catch (error) {
        // The client resumes from its last id.
        log.warn({ kind: (error as { type?: string }).type ?? (error as Error).name }, 'a tail was cut short');
      } finally {
        clearInterval(heartbeat);
        pipeline.off('stored', nudge);
      }
    });
  });
}
