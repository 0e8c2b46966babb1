import { hash } from 'node:crypto';
import type { Decision } from '../../model/facts.js';
import type { NativeFields } from '../../model/native-attributes.js';
import type { Status } from '../../model/vocabulary.js';

export type Attributes = Record<string, unknown>;

export interface ImportedEvent {
  name: string;
  timeMs: number;
  attributes?: Attributes;
  fields?: NativeFields;
}

/**
 * A span that an importer made. Times are milliseconds since the epoch. Of two copies the collector keeps the longer,
 * in whole milliseconds, and then the larger: so a span must only grow, in time or in bytes, as its source does.
 */
export interface ImportedSpan {
  spanId: string;
  parentSpanId?: string;
  name: string;
  startMs: number;
  endMs: number;
  /** Unset unless it says so, or there is an `error`. */
  status?: Status;
  error?: string;
  fields: NativeFields;
  /** The source's other fields. Never text: that belongs in `fields`, where it can expire. */
  attributes?: Attributes;
  events?: ImportedEvent[];
}

export interface ImportedTrace {
  traceId: string;
  service: string;
  spans: ImportedSpan[];
}

/** A span id that depends only on what names the span in its source, so that a second import changes nothing. */
export function spanIdOf(...names: unknown[]): string {
  return hash('sha256', JSON.stringify(names)).slice(0, 16);
}

/** A decision as a step of its own, so that it shows in the tree. */
export function decisionSpan(
  spanId: string,
  parentSpanId: string,
  timeMs: number,
  decision: Decision,
  fields: NativeFields = {},
): ImportedSpan {
  return {
    spanId,
    parentSpanId,
    name: `${decision.kind} ${decision.policy}`,
    startMs: timeMs,
    endMs: timeMs + (decision.waitMs ?? 0),
    fields: { kind: decision.kind === 'approval' ? 'approval' : 'guardrail', decisions: [decision], ...fields },
  };
}

/** Splits a source's fields into attributes under a prefix, and a payload of whatever may hold text. */
export function splitFields(
  prefix: string,
  source: object,
  labels: ReadonlySet<string>,
): { attributes: Attributes; fields: NativeFields } {
  const attributes: Attributes = {};
  const rest: [string, unknown][] = [];
  for (const [key, value] of Object.entries(source)) {
    if (value === null || value === undefined || value === '') continue;
    if (typeof value === 'number' || typeof value === 'boolean' || labels.has(key)) attributes[prefix + key] = value;
    else rest.push([key, value]);
  }
  return { attributes, fields: rest.length > 0 ? { payload: Object.fromEntries(rest) } : {} };
}

export function latest(times: Iterable<number | undefined>): number {
  let last = -Infinity;
  for (const time of times) if (time !== undefined && time > last) last = time;
  return last;
}
