// What a tenant may learn about the collector that it shares: whether it works, and nothing of the others' use of it.
import type { CollectorStatus } from '../../model/api.js';
import { Refusal } from '../../model/errors.js';
import type { Collector } from '../collector.js';

/** The real sentences can name another tenant's run, or quote ClickHouse. */
const PROBLEM =
  'The collector is behind with storing or scoring. Its administrator can see why with `spanwake status`.';

/** Each field is named, so that a new one has to be thought about. */
export function statusFor(collector: Collector, tenant: string | undefined): CollectorStatus {
  const status = collector.status();
  if (tenant === undefined) return status;
  const { version, addresses, database, lagMs, problems, prices, drift } = status;
  const { accepted, rejected } = collector.counters.of(tenant);
  return {
    tenant,
    version,
    addresses,
    database,
    demo: false,
    accepted,
    rejected,
    refused: {},
    spoolBytes: 0,
    setAsideBytes: 0,
    lagMs,
    problems: problems.length > 0 ? [PROBLEM] : [],
    prices,
    drift: { enabled: drift.enabled, model: drift.model, lagMs: drift.lagMs, pending: 0, scored: 0 },
  };
}

export function flushFor(part: Pick<Collector, 'flush'>, tenant: string | undefined): Promise<void> {
  return part.flush().catch((error: unknown) => {
    throw tenant === undefined ? error : new Refusal('unavailable', PROBLEM);
  });
}
