import { LRUCache } from 'lru-cache';
import { isTenantName } from '../../model/access.js';
import { textAttribute } from '../../model/attributes.js';
import type { MetricPoint, TraceRecord } from '../../model/record.js';
import { keysFor, type ProcessorOptions } from '../../processors/options.js';
import type { RecordProcessor } from '../../processors/record-processor.js';
import { decode, type OtlpRequest } from '../../receiver/decode.js';

const MOST_TRACES = 200_000;
/** Two tenants have used this trace id, so a record that names neither cannot be placed. */
const CONTESTED = '';

/** Places the records of a trusted gateway in the tenants that they name. What names none stays in the key's own. */
export class Gateway {
  private readonly own: string;
  private readonly tenantKeys: string[];
  private readonly tenantOfTrace = new LRUCache<string, string>({ max: MOST_TRACES });

  constructor(ownTenant: string, options: ProcessorOptions) {
    this.tenantKeys = keysFor(options, 'tenantId');
    this.own = ownTenant;
  }

  /** A first pass over a request, as the span that names a trace's tenant is often its root, which comes last. */
  learn(request: OtlpRequest, processor: RecordProcessor): void {
    decode(request, {
      emitter: (emitter) => processor.emitter(emitter),
      point() {},
      record: (record) => {
        processor.record(record);
        const { traceId, facts } = record;
        if (!traceId || facts.tenantId === undefined) return;
        const [known, named] = [this.tenantOfTrace.get(traceId), this.allowed(facts.tenantId)];
        this.tenantOfTrace.set(traceId, known === undefined || known === named ? named : CONTESTED);
      },
    });
  }

  ofRecord({ facts, traceId }: TraceRecord): string {
    return facts.tenantId === undefined ? this.tenantOfTrace.get(traceId) || this.own : this.allowed(facts.tenantId);
  }

  ofPoint({ attributes, metric }: MetricPoint): string {
    for (const list of [attributes, metric.emitter.resource]) {
      for (const key of this.tenantKeys) {
        const named = textAttribute(list, key);
        if (named !== undefined) return this.allowed(named);
      }
    }
    return this.own;
  }

  private allowed(named: string): string {
    return isTenantName(named) ? named : this.own;
  }
}
