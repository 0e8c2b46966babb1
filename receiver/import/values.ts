// Schemas for the values that several sources share.
import { z } from 'zod';
import { parseJson } from '../../model/json.js';
import { LAST_TIME_NS } from '../../model/limits.js';

const LAST_MS = Number(LAST_TIME_NS / 1_000_000n);
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(\.\d+)? ?(?:Z|([+-]\d\d):?(\d\d)?)?$/;

/** Reads ISO 8601, also as Python and Postgres print it, to the microsecond. A time with no zone is UTC. */
export function parseTime(text: string): number {
  const [, date, time, seconds = ':00', fraction = '0', hours = '+00', minutes = '00'] = ISO_TIME.exec(text) ?? [];
  return Date.parse(`${date}T${time}${seconds}${hours}:${minutes}`) + Number(fraction) * 1000;
}

const NOT_A_TIME = 'expected a time such as 2026-09-30T06:12:32Z';

export const isoTime = z
  .string(NOT_A_TIME)
  .transform(parseTime)
  .pipe(z.number(NOT_A_TIME).positive(NOT_A_TIME).max(LAST_MS, NOT_A_TIME));

/** Databases export big and decimal numbers as strings. */
export const amount = z.preprocess(
  (value) => (typeof value === 'string' && /^\d+(\.\d+)?(e[+-]?\d+)?$/i.test(value) ? Number(value) : value),
  z.number().nonnegative(),
);

/** Absent, null and empty all mean unknown. */
export function maybe<T extends z.ZodType>(schema: T): z.ZodOptional<z.ZodType<z.output<T> | undefined>> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional()).optional();
}

export const maybeText = maybe(z.string());

/** The value of a text that holds JSON. Anything else is returned as it is. */
export function unquoted(value: unknown): unknown {
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
}

export function problemOf({ issues: [issue] }: z.ZodError): string {
  return issue.path.length > 0 ? `${issue.path.join('.')}: ${issue.message}` : issue.message;
}
