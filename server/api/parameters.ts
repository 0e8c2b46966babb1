import type { Context } from 'hono';
import { z } from 'zod';
import { FILTERS, type RunFilters } from '../../model/api/filters.js';
import { Refusal } from '../../model/errors.js';

export const text = z.string().max(4096).optional();
export const flag = z.stringbool({ error: 'expected true or false' }).optional();

export const filterParameters = Object.fromEntries(
  Object.entries(FILTERS).map(([name, [placeholder]]) => [name, placeholder ? text : flag]),
) as unknown as { [Name in keyof RunFilters]-?: z.ZodType<RunFilters[Name]> };

export function pagingParameters(usual = 50, most = 1000): { limit: z.ZodType<number>; cursor: typeof text } {
  const error = `expected a whole number from 1 to ${most}`;
  return {
    limit: z.coerce.number({ error }).int({ error }).min(1, { error }).max(most, { error }).default(usual),
    cursor: text,
  };
}

/** A request's query parameters. An empty one counts as absent; a misspelt one is refused, and not ignored. */
export function parameters<Shape extends z.ZodRawShape>(context: Context, shape: Shape): z.output<z.ZodObject<Shape>> {
  const given = Object.entries(context.req.query()).filter(([, value]) => value !== '');
  const [unknown] = given.find(([name]) => !Object.hasOwn(shape, name)) ?? [];
  if (unknown !== undefined)
    throw new Refusal('bad-request', `There is no parameter "${unknown}". Use ${Object.keys(shape).join(', ')}.`);
  const result = z.object(shape).safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new Refusal('bad-request', `"${String(path[0])}" is not valid: ${message}.`);
}
