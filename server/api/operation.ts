import { flushFor, statusFor } from '../access/tenant-view.js';
import type { Collector } from '../collector.js';
import { reportConfiguration } from '../config/report.js';
import type { Api } from './context.js';

/** Routes about the collector itself. */
export function operationRoutes(app: Api, collector: Collector): void {
  app.get('/healthz', (context) => context.text('ok\n'));
  app.get('/readyz', (context) =>
    collector.spool.full ? context.text('The spool is full.\n', 503) : context.text('ok\n'),
  );
  app.get('/api/status', (context) => context.json(statusFor(collector, context.var.reader.tenant)));
  app.get('/api/admin/config', (context) => context.json(reportConfiguration(collector.configuration)));
  app.post('/api/flush', async (context) => {
    await flushFor(collector, context.var.reader.tenant);
    return context.json({ flushed: true });
  });
}
