import type { Context } from 'hono';
import type { FlushReply } from '../../model/api.js';
import { flushFor, statusFor } from '../access/tenant-view.js';
import type { Collector } from '../collector.js';
import { reportConfiguration } from '../config/report.js';
import { whyBroken, whyRefusing } from '../health.js';
import { PROMETHEUS_TYPE, prometheusText } from '../prometheus.js';
import type { Api } from './context.js';

/** Routes about the collector itself. */
export function operationRoutes(app: Api, collector: Collector): void {
  const { spool, pipeline } = collector;
  app.get('/healthz', (context) => verdict(context, whyBroken(collector)));
  app.get('/readyz', (context) => {
    const storage = pipeline.fault === undefined ? [] : ['ClickHouse is failing, so records wait in the spool.'];
    return context.req.query('for') === 'reads'
      ? verdict(context, storage)
      : verdict(context, whyRefusing(collector), storage);
  });
  app.get('/metrics', (context) => context.body(prometheusText(collector), 200, { 'Content-Type': PROMETHEUS_TYPE }));
  app.get('/api/status', (context) => context.json(statusFor(collector, context.var.reader.tenant)));
  app.get('/api/admin/config', (context) => context.json(reportConfiguration(collector.configuration)));
  app.post('/api/flush', async (context) => {
    const { tenant } = context.var.reader;
    await flushFor(collector, tenant);
    return context.json<FlushReply>({ flushed: true, setAsideBytes: statusFor(collector, tenant).setAsideBytes });
  });

  app.get('/api/admin/set-aside', (context) => {
    spool.setAside.refresh();
    return context.json(spool.setAside.files);
  });
  app.post('/api/admin/set-aside/retry', async (context) => {
    spool.setAside.refresh();
    const retried = await spool.setAside.retry((frame) => spool.append(frame));
    await pipeline.flush();
    return context.json({ retried, left: spool.setAside.files });
  });
  app.post('/api/admin/set-aside/discard', async (context) => {
    const { files, bytes } = spool.setAside;
    await spool.setAside.discard();
    collector.log.warn({ files: files.length, bytes, by: context.var.caller.id }, 'discarded what was set aside');
    return context.json({ discarded: files });
  });
}

function verdict(context: Context, faults: string[], warnings: string[] = []): Response {
  const lines = faults.length > 0 ? faults : [warnings.length > 0 ? 'degraded' : 'ok'];
  return context.text(`${[...lines, ...warnings].join('\n')}\n`, faults.length > 0 ? 503 : 200);
}
