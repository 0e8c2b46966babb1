import { HOUR_MS } from '../../model/time.js';
import { compressionMetrics } from './compression-metrics.js';
import { resourceOf, SCOPE } from './otlp.js';
import { Random } from './random.js';
import * as coding from './scenes/coding.js';
import * as reports from './scenes/reports.js';
import * as research from './scenes/research.js';
import * as support from './scenes/support.js';
import { Stage, toOtlpSpan, type SampleSpan, type Scene } from './stage.js';

const SERVICES = { support, research, coding, reports };
type Service = keyof typeof SERVICES;

const SLOT_MS = HOUR_MS / 3;
const SLOTS = 3 * 24 * 3;
/** One slot in this many has something out of the ordinary. Each such scene then comes up at least once. */
const UNUSUAL_EVERY = 7;
const USUAL: Service[] = ['support', 'support', 'support', 'research', 'research', 'coding', 'coding', 'reports'];
/** Ordered by name, which mixes the services. */
const UNUSUAL = Object.entries(SERVICES)
  .flatMap(([service, { unusual }]) => Object.entries(unusual).map(([name, scene]) => ({ service, name, scene })))
  .sort((a, b) => (a.name < b.name ? -1 : 1));

export interface Samples {
  runs: number;
  /** OTLP/JSON export requests. */
  traces: object;
  metrics: object;
}

/**
 * The sample runs of the three days up to `nowMs`. What happens in each slot of time depends on that slot alone,
 * so a later call repeats the same records, which storage keeps once, and adds only the time since.
 */
export function samplesUntil(nowMs: number): Samples {
  const lastSlot = Math.floor(nowMs / SLOT_MS);
  const stages: Stage[] = [];
  for (let slot = lastSlot - SLOTS + 1; slot <= lastSlot; slot++) stages.push(...play(slot));
  const ended = ({ endMs }: SampleSpan): boolean => endMs <= nowMs;
  // The newest run's root is held back, so that there is always one still running.
  const newest = stages.flatMap(({ spans }) => spans).findLast((span) => !span.parentSpanId && ended(span));
  const sent = stages.map(({ spans }) => spans.filter((span) => ended(span) && span !== newest));
  const compressing = stages.filter(({ deployment, spans }) => deployment.service === 'research' && ended(spans[0]));
  return {
    runs: new Set(sent.flat().map(({ traceId }) => traceId)).size,
    traces: {
      resourceSpans: stages.map(({ deployment }, index) => ({
        resource: resourceOf(deployment),
        scopeSpans: [{ scope: SCOPE, spans: sent[index].map(toOtlpSpan) }],
      })),
    },
    metrics: {
      resourceMetrics: compressing.map((stage) => ({
        resource: resourceOf(stage.deployment),
        scopeMetrics: [{ scope: SCOPE, metrics: compressionMetrics(stage) }],
      })),
    },
  };
}

function play(slot: number): Stage[] {
  const random = new Random(`slot ${slot}`);
  const hour = new Date(slot * SLOT_MS).getUTCHours();
  const scenes: { service: string; scene: Scene }[] = [];
  if (slot % UNUSUAL_EVERY === 0) scenes.push(UNUSUAL[(slot / UNUSUAL_EVERY) % UNUSUAL.length]);
  else if (slot % 3 === 0 || (hour >= 8 && hour < 20 && random.chance(0.85))) {
    const service = random.pick(USUAL);
    scenes.push({ service, scene: SERVICES[service].usual });
  }
  return scenes.map(({ service, scene }) => {
    const stage = new Stage(`scene ${slot}`, slot * SLOT_MS + random.between(0, SLOT_MS / 2), service);
    scene(stage);
    return stage;
  });
}
