import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Job } from './job.js';
import type { Skip } from './report.js';
import { attributesJson, spanJson } from './span-json.js';
import type { ImportedTrace } from './span.js';

const REMEMBERED_SPANS = 100_000;

/** Sends the traces that an importer makes. An importer may hand over a growing run again: only what changed is sent. */
export class TraceWriter {
  private readonly job: Job;
  private readonly sent = new LRUCache<string, string>({ maxSize: REMEMBERED_SPANS, sizeCalculation: () => 1 });

  constructor(job: Job) {
    this.job = job;
  }

  async write({ traceId, service, spans }: ImportedTrace, at: Skip['at']): Promise<void> {
    const { options, outbox, report } = this.job;
    const changed: string[] = [];
    for (const span of spans) {
      const json = spanJson(traceId, span);
      const key = traceId + span.spanId;
      const digest = hash('sha1', json, 'base64');
      const before = this.sent.get(key);
      if (before === digest) continue;
      if (before === undefined && span.fields.kind === 'run') report.take('run');
      this.sent.set(key, digest);
      changed.push(json);
    }
    if (changed.length === 0) return;
    const attributes = attributesJson({
      'service.name': options.service ?? service,
      'deployment.environment.name': options.environment,
    });
    const scopeSpans = `[{"scope":{"name":"spanwake.import"},"spans":[${changed.join(',')}]}]`;
    const items = Buffer.from(`{"resource":{${attributes}},"scopeSpans":${scopeSpans}}`);
    await outbox.add({ signal: 'traces', items, records: changed.length, report, at });
  }
}
