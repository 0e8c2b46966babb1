import { toProtobuf, traceRequest, type Export } from './otlp.js';
import { Random } from './random.js';
import { recordingBatches } from './recordings.js';
import { runBatches } from './runs.js';

export const TRANSPORTS = ['grpc', 'protobuf', 'json'] as const;
export type Transport = (typeof TRANSPORTS)[number];

/** A request that is encoded ahead, so that sending it costs the load generator little. */
export interface Request {
  body: Buffer;
  spans: number;
}

/** Each corpus, with enough spans for a few seconds of work. */
export const CORPUS_SPANS = { lean: 1_000_000, prose: 200_000, recordings: 400_000 };
export type CorpusName = keyof typeof CORPUS_SPANS;

export function batchesOf(name: CorpusName, seed: number, recordings = ''): Iterator<Export[]> {
  const random = new Random(seed);
  const startMs = Date.UTC(2026, 9, 1, 9, 30);
  if (name === 'recordings') return recordingBatches(random, recordings, startMs);
  return runBatches(random, { withText: name === 'prose', startMs, gapMs: 20 });
}

export function takeRequests(batches: Iterator<Export[]>, spans: number, json = false): Request[] {
  const requests: Request[] = [];
  for (let taken = 0; taken < spans; taken += requests[requests.length - 1].spans) {
    const batch = batches.next().value as Export[];
    const request = traceRequest(batch);
    const body = json ? Buffer.from(JSON.stringify(request)) : toProtobuf(request);
    requests.push({ body, spans: batch.reduce((sum, part) => sum + part.spans.length, 0) });
  }
  return requests;
}

export function spansIn(requests: Request[]): number {
  return requests.reduce((sum, request) => sum + request.spans, 0);
}
