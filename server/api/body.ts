import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { z } from 'zod';
import { parseJson } from '../../model/json.js';
import { Refusal } from '../../model/errors.js';

export async function jsonBody<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const result = schema.safeParse(parseJson(await context.req.text()));
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new Refusal('bad-request', `The ${path.join('.') || 'body'} is not valid: ${message}.`);
}

export function limitBody(mostBytes: number, refusal: string): MiddlewareHandler {
  return bodyLimit({
    maxSize: mostBytes,
    onError() {
      throw new Refusal('too-large', refusal);
    },
  });
}
