import { createHash } from 'node:crypto';
import type { DriftEvent } from '../../model/drift.js';
import { DEMO_TENANT } from '../../model/vocabulary.js';
import type { Database } from '../../storage/database.js';
import type { JudgedPart, JudgedRun } from './judged-run.js';
import type { QueuedRun } from './queue.js';
import { knownBreaches } from './score-store.js';

/** The events for one tenant's breaches that are live, new, and set to more than `log`. */
export async function newBreaches(
  database: Database,
  tenant: string,
  judged: JudgedRun[],
  portal: string,
): Promise<DriftEvent[]> {
  const live = judged
    .filter(({ run }) => !run.imported && tenant !== DEMO_TENANT)
    .map((each) => ({ ...each, breaches: each.breaches.filter(({ action }) => action !== 'log') }))
    .filter(({ breaches }) => breaches.length > 0);
  if (live.length === 0) return [];
  const known = await knownBreaches(database, tenant, live);
  return live.flatMap(({ run, breaches }) =>
    breaches.filter(({ spanId }) => !known.has(spanId)).map((part) => eventOf(run, part, portal)),
  );
}

/** It holds no evidence text: a receiver may show it to an agent, and the passage may be an attacker's. */
function eventOf({ tenant, service, name, runId, traceId }: QueuedRun, part: JudgedPart, portal: string): DriftEvent {
  const { spanId, agent, score, threshold, distance, action, evidence, nudge } = part;
  return {
    type: 'drift.breach',
    id: createHash('sha256')
      .update(JSON.stringify([tenant, traceId, spanId]))
      .digest('hex')
      .slice(0, 32),
    time: new Date().toISOString(),
    ...{ tenant, service, topology: name, runId, spanId, agent, score, threshold, distance, action },
    evidenceSpanId: evidence?.spanId,
    url: `${portal.replace(/\/$/, '')}/runs/${encodeURIComponent(runId)}`,
    nudge,
  };
}
