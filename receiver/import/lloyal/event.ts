import { z } from 'zod';
import { splitFields, type Attributes, type ImportedEvent } from '../span.js';
import { maybe, maybeText } from '../values.js';

const number = maybe(z.number());

/** `traceId` numbers this one event. `ts` is milliseconds since the process began. */
export const envelope = z.looseObject({
  type: z.string(),
  traceId: z.number(),
  parentTraceId: number,
  ts: z.number().nonnegative(),
  agentId: number,
});

/** The fields that are read, of all event types. Custom tools write types of their own, so none is required. */
export const knownEvent = envelope.extend({
  name: maybeText,
  role: maybeText,
  speaker: maybeText,
  content: maybeText,
  query: maybeText,
  response: maybeText,
  taskContent: maybeText,
  rawOutput: maybeText,
  parsedContent: maybeText,
  parsedToolCalls: maybe(z.array(z.looseObject({ name: z.string(), arguments: z.unknown() }))),
  tool: maybeText,
  attemptedTool: maybeText,
  callId: maybeText,
  reason: maybeText,
  guard: maybeText,
  message: maybeText,
  branchHandle: number,
  durationMs: number,
  retryAfterMs: number,
  pausedMs: number,
  attempt: number,
  attempts: number,
  tokenCount: number,
  totalTokens: number,
  candidateCount: number,
  keptCount: number,
  chunkCount: number,
  totalScored: number,
  selectedPassageCount: number,
  threshold: number,
  agents: maybe(z.array(z.looseObject({ agentId: z.number(), tokenCount: number, result: maybeText }))),
  topResults: maybe(
    z.array(z.looseObject({ file: maybeText, heading: maybeText, score: number, textPreview: maybeText })),
  ),
});

export type LloyalEvent = z.output<typeof knownEvent>;

export const KNOWN_FAMILY =
  /^(scope|prompt|branch|pool|agent|spine|tool|bm25|rerank|entailment|generate|diverge|source):/;

const LABELS = new Set('name role speaker reason guard tool attemptedTool callId sourceName key phase'.split(' '));
const ENVELOPE = ['type', 'ts', 'parentTraceId', 'pressure'];

/** An event's fields, but for those that the caller has put to better use. */
export function fieldsOf(event: LloyalEvent, ...used: string[]): ReturnType<typeof splitFields> {
  const { pressure } = event;
  const fields: Attributes = {};
  for (const key in event) if (!ENVELOPE.includes(key) && !used.includes(key)) fields[key] = event[key];
  for (const [key, value] of Object.entries(pressure ?? {})) fields[`pressure.${key}`] = value;
  return splitFields('lloyal.', fields, LABELS);
}

export function spanEvent(event: LloyalEvent): ImportedEvent {
  return { name: event.type, timeMs: event.ts, ...fieldsOf(event) };
}

/** The exchange with the user, which a program commits when it has its answer. */
export function isExchange({ type, role }: LloyalEvent): boolean {
  return type === 'branch:prefill' && role === 'warmDelta';
}

export function isAnswer(event: LloyalEvent): boolean {
  return isExchange(event) && event.speaker !== 'user' && event.speaker !== 'tool';
}
