import type { ContentRole } from './content.js';
import type { FactName, Facts } from './facts.js';
import { snakeCase } from './format.js';

/** Facts that Spanwake works out, and that no sender may state. */
export const COMPUTED_FACTS = [
  'costSource',
  'inputLength',
  'outputLength',
  'inputHash',
  'systemHash',
  'toolsHash',
  'statesGoal',
  'statesAnswer',
  'joinId',
] as const satisfies FactName[];

/** Anything that a sender can state in Spanwake's own dialect. Content is text, or a value that is sent as JSON. */
export type NativeFields = Partial<Omit<Facts, (typeof COMPUTED_FACTS)[number]> & Record<ContentRole, unknown>>;

const nativeKeys = new Map<string, string>();

/** The attribute that carries a fact or a piece of content: `runId` is `spanwake.run_id`. */
export function nativeKey(field: FactName | ContentRole): string {
  let key = nativeKeys.get(field);
  if (!key) nativeKeys.set(field, (key = `spanwake.${snakeCase(field)}`));
  return key;
}

/** Span or log attributes that state these fields. Importers and the demo write them. */
export function nativeAttributes(fields: NativeFields): Record<string, string | number | boolean> {
  const attributes: Record<string, string | number | boolean> = {};
  for (const field of Object.keys(fields) as (keyof NativeFields)[]) {
    const value = fields[field];
    if (value === undefined || value === null) continue;
    attributes[nativeKey(field)] =
      typeof value === 'object' ? JSON.stringify(value) : (value as string | number | boolean);
  }
  return attributes;
}
