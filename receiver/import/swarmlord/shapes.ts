// Swarmlord publishes no types. These follow its documentation and, where that is silent, OpenCode's SDK.
import { z } from 'zod';
import { isObject } from '../../../model/json.js';
import { LAST_TIME_NS } from '../../../model/limits.js';
import { amount, isoTime, maybe, maybeText } from '../values.js';

/** Anything smaller is not epoch milliseconds. */
const YEAR_2001_MS = 1e12;
const NOT_A_TIME = 'expected epoch milliseconds or an ISO time';

const epochMs = z
  .number()
  .min(YEAR_2001_MS, NOT_A_TIME)
  .max(Number(LAST_TIME_NS / 1_000_000n), NOT_A_TIME);
const time = maybe(z.union([epochMs, isoTime], NOT_A_TIME));
const times = maybe(z.object({ created: time, completed: time, start: time, end: time }));
const id = maybe(z.union([z.string(), z.number()]).transform(String));
const count = maybe(amount);
const anything = z.unknown().optional();

const tokens = maybe(
  z.object({
    input: count,
    output: count,
    reasoning: count,
    total: count,
    cacheRead: count,
    cacheWrite: count,
    cache: maybe(z.object({ read: count, write: count })),
  }),
);

/** Ids are spelt both `sessionID` and `sessionId`. */
function shape<T extends z.ZodRawShape>(fields: T): z.ZodType<z.output<z.ZodObject<T>>> {
  const respell = (value: unknown): unknown =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, v]) => [key.replace(/ID$/, 'Id'), v]))
      : value;
  return z.preprocess(respell, z.object(fields));
}

const toolState = { status: maybeText, input: anything, output: anything, error: anything, time: times };

export const part = shape({
  id,
  type: maybeText,
  sessionId: id,
  messageId: id,
  text: maybeText,
  synthetic: maybe(z.boolean()),
  ignored: maybe(z.boolean()),
  tool: maybeText,
  callId: id,
  ...toolState,
  state: maybe(z.object(toolState)),
  reason: maybeText,
  cost: count,
  tokens,
});

export const info = shape({
  id: id.pipe(z.string()),
  role: z.enum(['user', 'assistant']),
  sessionId: id,
  parentId: id,
  agent: maybeText,
  modelId: maybeText,
  providerId: maybeText,
  model: maybe(
    z.union([
      z.string().transform((modelId) => ({ modelId, providerId: undefined })),
      shape({ modelId: maybeText, providerId: maybeText }),
    ]),
  ),
  time: times,
  cost: count,
  tokens,
  finish: maybeText,
  error: anything,
});

/** A message of a `getMessages()` dump, or a line of `tail --raw`. */
export const entry = shape({
  type: maybeText,
  id,
  seq: id,
  sessionId: id,
  messageId: id,
  partId: id,
  timestamp: time,
  ts: time,
  info: maybe(info),
  parts: maybe(z.array(part)),
  message: anything,
  part: maybe(part),
  delta: maybeText,
  text: maybeText,
  outcome: maybeText,
  status: anything,
  reason: maybeText,
  error: anything,
  cost: count,
  tokens,
});

export type Part = z.output<typeof part>;
export type Info = z.output<typeof info>;
export type Entry = z.output<typeof entry>;
export type Tokens = NonNullable<Part['tokens']>;

export function errorText(error: unknown): string | undefined {
  if (!isObject(error)) return error ? String(error) : undefined;
  const message = isObject(error.data) ? error.data.message : error.message;
  return [error.name, message].filter(Boolean).join(': ') || JSON.stringify(error);
}
