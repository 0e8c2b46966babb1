import { hostname } from 'node:os';
import type { CollectorStatus } from '../model/api.js';
import { PIPELINE_TENANT } from '../model/vocabulary.js';
import { safeReason } from '../storage/failures.js';
import type { Collector } from './collector.js';

const EVERY_MS = 15_000;
const DELTA = 1;
const COUNTS = ['accepted', 'rejected', 'refused'] as const;

interface Reading {
  timeMs: number;
  status: CollectorStatus;
}

/** Sends the collector's own figures the way that any metrics come in, so that they too outlast an outage. */
export function startSelfMetrics(collector: Collector): NodeJS.Timeout {
  const name = `${hostname()}/${collector.id.toString(16)}`;
  const read = (): Reading => ({ timeMs: Date.now(), status: structuredClone(collector.status()) });
  let sent = read();
  let sending = false;
  const send = async (): Promise<void> => {
    // The next report then covers this interval too.
    if (sending || collector.spool.full) return;
    sending = true;
    try {
      const now = read();
      const body = Buffer.from(JSON.stringify(report(name, sent, now)));
      await collector.ingest.accept({ body, encoding: 'json', signal: 'metrics' }, PIPELINE_TENANT);
      sent = now;
    } catch (error) {
      collector.log.debug({ reason: safeReason(error) }, "cannot store the collector's own figures");
    } finally {
      sending = false;
    }
  };
  return setInterval(send, EVERY_MS).unref();
}

/** An OTLP/JSON request with the levels now, and the counts since the reading before. */
function report(collector: string, before: Reading, { timeMs, status }: Reading): object {
  const point = (value: number, detail = ''): object => ({
    attributes: Object.entries({ collector, detail }).map(([key, text]) => ({ key, value: { stringValue: text } })),
    startTimeUnixNano: `${before.timeMs}000000`,
    timeUnixNano: `${timeMs}000000`,
    asDouble: value,
  });
  const counts = COUNTS.map((count) => {
    const earlier: Partial<Record<string, number>> = before.status[count];
    const dataPoints = Object.entries(status[count])
      .map(([detail, total]) => ({ detail, increase: total - (earlier[detail] ?? 0) }))
      // A rate needs its quiet intervals too.
      .filter(({ increase }) => increase > 0 || count === 'accepted')
      .map(({ detail, increase }) => point(increase, detail));
    return { name: `spanwake.${count}`, sum: { aggregationTemporality: DELTA, isMonotonic: true, dataPoints } };
  });
  const level = (name: string, unit: string, value: number): object => ({
    name: `spanwake.${name}`,
    unit,
    gauge: { dataPoints: [point(value)] },
  });
  const levels = [level('spool.size', 'By', status.spoolBytes), level('analysis.lag', 'ms', status.lagMs)];
  // Runs wait on purpose while scoring is off.
  if (status.drift.enabled) levels.push(level('drift.lag', 'ms', status.drift.lagMs));
  return { resourceMetrics: [{ scopeMetrics: [{ metrics: [...counts, ...levels] }] }] };
}
