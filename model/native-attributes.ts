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

/** The attribute that carries a fact or a piece of content: `runId` is `spanwake.run_id`. */
export function nativeKey(field: FactName | ContentRole): string {
  return `spanwake.${snakeCase(field)}`;
}

/** Span or log attributes that state these fields. Importers and the demo write them. */
export function nativeAttributes(fields: NativeFields): Record<string, string | number | boolean> {
  const attributes: Record<string, string | number | boolean> = {};
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    attributes[nativeKey(field as FactName)] =
      typeof value === 'object' ? JSON.stringify(value) : (value as string | number | boolean);
  }
  return attributes;
}
