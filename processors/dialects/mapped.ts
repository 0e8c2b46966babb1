import { z } from 'zod';
import { nativeKey } from '../../model/native-attributes.js';
import { KINDS } from '../../model/vocabulary.js';
import type { Dialect } from './dialect.js';
import { native } from './native.js';

type Table = Record<string, string[]>;

/** A field is named as its `spanwake.` attribute is, without that prefix. */
const settingName = (field: string): string => nativeKey(field as 'kind').slice('spanwake.'.length);
const FIELDS = Object.keys({ ...native.facts, ...native.content }).filter((field) => field !== 'kind');

const key = z.string().min(1);
const keys = z.union([key.transform((one) => [one]), z.array(key)], { error: 'expected a key or a list of keys' });

/** The `attributes` setting: for each field the user's own keys, and for `kind` what each value of a key means. */
export const attributeMapSchema = z.strictObject({
  ...Object.fromEntries(FIELDS.map((field) => [settingName(field), keys.optional()])),
  kind: z.record(key, z.record(z.string(), z.enum(KINDS))).optional(),
});
export type AttributeMap = Pick<z.infer<typeof attributeMapSchema>, 'kind'> & Record<string, unknown>;

export function mappedDialect(map: AttributeMap): Dialect {
  const table = (fields: object = {}): Table =>
    Object.fromEntries(
      Object.keys(fields).map((field) => [
        field,
        field === 'kind' ? [] : ((map[settingName(field)] as string[]) ?? []),
      ]),
    );
  return { name: 'mapped', stated: true, kinds: map.kind, facts: table(native.facts), content: table(native.content) };
}
