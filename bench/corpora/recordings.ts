import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Export, Json, Span } from './otlp.js';
import type { Random } from './random.js';

interface Recording {
  resourceSpans?: { resource?: Json; scopeSpans: { scope?: Json; spans: Span[] }[] }[];
}

const BATCH_SPANS = 512;

/** Endless batches of the OTLP/JSON traces in a folder, with fresh ids and times. Each batch repeats one recording. */
export function* recordingBatches(random: Random, folder: string, startMs: number): Generator<Export[]> {
  const recordings = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => exportsOf(JSON.parse(readFileSync(join(folder, name), 'utf8')) as Recording))
    .filter((exports) => exports.length > 0);
  if (recordings.length === 0) throw new Error(`${folder} holds no OTLP/JSON traces.`);

  for (let clock = startMs; ;) {
    for (const recording of recordings) {
      const batch = recording.map((part): Export => ({ ...part, spans: [] }));
      const spans = recording.flatMap((part) => part.spans);
      const first = spans.reduce((least, span) => Math.min(least, Number(span.startTimeUnixNano) / 1e6), Infinity);
      for (let count = 0; count + spans.length <= BATCH_SPANS || count === 0; count += spans.length) {
        const refresh = refresher(random, BigInt(Math.round(clock++ - first)) * 1_000_000n);
        recording.forEach((part, index) => batch[index].spans.push(...part.spans.map(refresh)));
      }
      yield batch;
    }
  }
}

function exportsOf({ resourceSpans = [] }: Recording): Export[] {
  return resourceSpans.flatMap(({ resource = {}, scopeSpans }) =>
    scopeSpans.map(({ scope = {}, spans }) => ({ resource, scope, spans })),
  );
}

/** Gives one copy of a recording ids and times of its own. Ids inside attributes get a new ending too. */
function refresher(random: Random, shiftNs: bigint): (span: Span) => Span {
  const ids = new Map<string, string>();
  const fresh = (id: string): string => ids.get(id) ?? (ids.set(id, random.hex(id.length)).get(id) as string);
  const later = (time: unknown): string => String(BigInt(time as string) + shiftNs);
  const suffix = random.hex(8);
  const attribute = ({ key, value }: { key: string; value?: { stringValue?: string } }): Json =>
    /(?:run|session|conversation|invocation|thread|call|response|request)[._]?id$/i.test(key) && value?.stringValue
      ? { key, value: { stringValue: value.stringValue.slice(0, -8) + suffix } }
      : { key, value };
  return (span) => ({
    ...span,
    traceId: fresh(span.traceId),
    spanId: fresh(span.spanId),
    parentSpanId: span.parentSpanId && fresh(span.parentSpanId),
    startTimeUnixNano: later(span.startTimeUnixNano),
    endTimeUnixNano: later(span.endTimeUnixNano),
    attributes: (span.attributes as Parameters<typeof attribute>[0][] | undefined)?.map(attribute),
    events: (span.events as Json[] | undefined)?.map((event) => ({
      ...event,
      timeUnixNano: later(event.timeUnixNano),
    })),
  });
}
