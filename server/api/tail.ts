import { streamSSE } from 'hono/streaming';
import { WHOLE_RUN_FILTERS } from '../../model/api/tail.js';
import { Refusal } from '../../model/errors.js';
import { resolveRun } from '../../query/resolve-run.js';
import { arrivalBefore, Tail } from '../../query/tail.js';
import { safeReason } from '../../storage/failures.js';
import { flushFor } from '../access/tenant-view.js';
import type { Collector } from '../collector.js';
import type { Api } from './context.js';
import { filterParameters, flag, parameters, text } from './parameters.js';

/** Proxies drop a connection that is silent for long. */
const HEARTBEAT_MS = 15_000;
const PARAMETERS = { ...filterParameters, run: text, follow: flag };

export function tailRoutes(app: Api, collector: Collector): void {
  const { id, access, arrivals, pipeline, log } = collector;
  app.get('/api/tail', async (context) => {
    const { reader } = context.var;
    const { since, until, run: given, follow = true, ...filters } = parameters(context, PARAMETERS);
    const ofWholeRun = WHOLE_RUN_FILTERS.find((name) => filters[name] !== undefined);
    if (follow && ofWholeRun) throw cannotFollow(ofWholeRun, "a run's records arrive before that is known of it");
    if (follow && until !== undefined) throw cannotFollow('until', 'it sets an end');
    const last = until === undefined ? Infinity : arrivalBefore(until);
    if (!follow) await flushFor(filters.drifted === undefined ? pipeline : collector, reader.tenant);
    const run = given === undefined ? undefined : await resolveRun(reader, given, filters.tenant);
    // A browser reconnects to the same URL, so the header must win.
    const start = context.req.header('Last-Event-ID') || (since ?? (follow ? arrivals.storedThrough() : 0));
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
          for await (const events of tail.readThrough(Math.min(last, arrivals.storedThrough()))) {
            if (!mayGoOn()) return;
            await stream.write(events.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
          }
          await stream.writeSSE({ event: 'caught-up', id: tail.id, data: '{}' });
          if (!follow) return;
          await more;
        }
      } catch (error) {
        // The client resumes from its last id.
        log.warn({ reason: safeReason(error) }, 'a tail was cut short');
      } finally {
        clearInterval(heartbeat);
        pipeline.off('stored', nudge);
      }
    });
  });
}

function cannotFollow(filter: string, why: string): Refusal {
  const advice = 'Replay what is stored with --no-follow (follow=false), or follow one run by its id.';
  return new Refusal('bad-request', `A live tail cannot filter on "${filter}", as ${why}. ${advice}`);
}
