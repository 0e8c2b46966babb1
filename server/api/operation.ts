import type { Collector } from '../collector.js';
import type { Api } from './context.js';

/** Routes about the collector itself. */
export function operationRoutes(app: Api, collector: Collector): void {
  app.get('/healthz', (context) => context.text('ok\n'));
  app.get('/readyz', (context) =>
    collector.spool.full ? context.text('The spool is full.\n', 503) : context.text('ok\n'),
  );
  app.get('/api/status', (context) => context.json(collector.status()));
  app.post('/api/flush', async (context) => {
    await collector.flush();
    return context.json({ flushed: true });
  });
}
