import { isTenantName, TENANT_RULE } from '../../model/access.js';
import { textAttribute } from '../../model/attributes.js';
import type { MetricPoint, TraceRecord } from '../../model/record.js';
import type { RecordProcessor } from '../../processors/record-processor.js';
import { decode, type OtlpRequest, type Receipt } from '../../receiver/decode.js';
import { Rejections } from '../../receiver/protobuf/request.js';

/** A sender whose records name their own tenant. */
export interface Gateway {
  /** The attributes in which a metric point can name it. */
  tenantKeys: string[];
  /** Takes what names none. Set only for a key that may also ingest into its own tenant. */
  fallback?: string;
}

/** Stands for the tenant of a trace whose records name two. */
const CONTESTED = Symbol('contested');

/**
 * Places one request of a gateway in the tenants that it names. Nothing is remembered from another request, which may
 * have gone to another collector: a record that this one cannot place is rejected, as a guess could show it to the
 * wrong tenant.
 */
export class Placement {
  private readonly gateway: Gateway;
  private readonly tenantOfTrace = new Map<string, string | typeof CONTESTED>();
  private readonly rejections = new Rejections();

  /** Makes a first pass over the request, as the span that names a trace's tenant is often its root, which comes last. */
  constructor(gateway: Gateway, request: OtlpRequest, processor: RecordProcessor) {
    this.gateway = gateway;
    decode(request, {
      emitter: (emitter) => processor.emitter(emitter),
      point() {},
      record: (record) => {
        processor.record(record);
        const { traceId, facts } = record;
        if (!traceId || facts.tenantId === undefined) return;
        const known = this.tenantOfTrace.get(traceId) ?? facts.tenantId;
        this.tenantOfTrace.set(traceId, known === facts.tenantId ? known : CONTESTED);
      },
    });
  }

  /** The record's tenant, unless it is rejected. */
  ofRecord({ facts, traceId }: TraceRecord): string | undefined {
    const named = facts.tenantId ?? this.tenantOfTrace.get(traceId);
    return named === CONTESTED ? this.reject('it names no tenant, and its trace names two') : this.place(named);
  }

  ofPoint({ attributes, metric }: MetricPoint): string | undefined {
    for (const list of [attributes, metric.emitter.resource]) {
      for (const key of this.gateway.tenantKeys) {
        const named = textAttribute(list, key);
        if (named !== undefined) return this.place(named);
      }
    }
    return this.place(undefined);
  }

  /** Tells the sender of what could not be placed, as well as what could not be decoded. */
  addRejections({ signal, rejected, message }: Receipt): Receipt {
    const reasons = [message, this.rejections.describe()].filter(Boolean);
    return { signal, rejected: rejected + this.rejections.total, message: reasons.join('; ') };
  }

  private place(named: string | undefined): string | undefined {
    if (named !== undefined) return isTenantName(named) ? named : this.reject(`a tenant's name is ${TENANT_RULE}`);
    return this.gateway.fallback ?? this.reject("it names no tenant: a gateway's key needs tenant.id on each record");
  }

  private reject(reason: string): undefined {
    this.rejections.add(reason);
  }
}
