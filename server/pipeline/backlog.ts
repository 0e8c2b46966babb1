/** A run is analysed again no sooner than this for each of its records, so the work on a growing run stays linear. */
const REST_MS_PER_RECORD = 0.2;
const LEAST_REST_MS = 200;
const MOST_TRACES_AT_ONCE = 50_000;

interface TenantBacklog {
  /** Each trace that has new records, with the first segment that holds some. */
  waiting: Map<string, number>;
  restingUntil: Map<string, number>;
}

/** The traces still to analyse. It lives in memory only: after a crash the spool's segments fill it again. */
export class Backlog {
  private readonly tenants = new Map<string, TenantBacklog>();

  add(tenant: string, traceId: string, segmentId: number): void {
    let backlog = this.tenants.get(tenant);
    if (!backlog) this.tenants.set(tenant, (backlog = { waiting: new Map(), restingUntil: new Map() }));
    if (!backlog.waiting.has(traceId)) backlog.waiting.set(traceId, segmentId);
  }

  /** By tenant, the traces that have rested enough, or that a flush is waiting for. */
  due(hurryThrough: number): [tenant: string, traceIds: string[]][] {
    const now = Date.now();
    const due: [string, string[]][] = [];
    for (const [tenant, { waiting, restingUntil }] of this.tenants) {
      for (const [traceId, until] of restingUntil) if (until <= now) restingUntil.delete(traceId);
      const traceIds: string[] = [];
      for (const [traceId, segmentId] of waiting) {
        if (segmentId <= hurryThrough || !restingUntil.has(traceId)) traceIds.push(traceId);
        if (traceIds.length === MOST_TRACES_AT_ONCE) break;
      }
      if (traceIds.length > 0) due.push([tenant, traceIds]);
      else if (waiting.size + restingUntil.size === 0) this.tenants.delete(tenant);
    }
    return due;
  }

  /** `records` is the size of the group that these traces were analysed in. */
  finish(tenant: string, traceIds: string[], records = 0): void {
    const backlog = this.tenants.get(tenant);
    const restMs = records * REST_MS_PER_RECORD;
    for (const traceId of traceIds) {
      backlog?.waiting.delete(traceId);
      if (restMs >= LEAST_REST_MS) backlog?.restingUntil.set(traceId, Date.now() + restMs);
    }
  }

  get size(): number {
    return [...this.tenants.values()].reduce((sum, { waiting }) => sum + waiting.size, 0);
  }

  /** The oldest segment that is still needed. Traces are added in the order of their segments. */
  get oldestSegment(): number {
    return Math.min(...[...this.tenants.values()].map(({ waiting }) => waiting.values().next().value ?? Infinity));
  }
}
