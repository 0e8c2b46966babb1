import { CONTENT_ROLES } from '../../model/content.js';
import type { FactName } from '../../model/facts.js';
import { nativeKey } from '../../model/native-attributes.js';
import type { Dialect } from './dialect.js';
import { FACT_READERS } from '../describe/fact-readers.js';

const keysOf = (fields: readonly Parameters<typeof nativeKey>[0][]): Record<string, string[]> =>
  Object.fromEntries(fields.map((field) => [field, [nativeKey(field)]]));

/** Spanwake's own attributes: one for each fact and each kind of content. They win over every other dialect. */
export const native: Dialect = {
  name: 'spanwake',
  stated: true,
  facts: keysOf(Object.keys(FACT_READERS) as FactName[]),
  content: keysOf(CONTENT_ROLES),
};
