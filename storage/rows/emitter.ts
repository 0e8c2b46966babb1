import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { Source } from '../../model/bytes/source.js';
import { environmentOf, serviceOf, type Emitter } from '../../model/record.js';
import { attributesFromJson, attributesJson } from './attribute-values.js';

export const EMITTER_COLUMNS = ['service', 'environment', 'emitter'] as const;

/** Worked out once for a scope. */
export interface StoredEmitter {
  service: string;
  environment: string;
  json: string;
  /** Those three as RowBinary. */
  bytes: Source;
}

export function encodeEmitter(emitter: Emitter): StoredEmitter {
  const { resourceSchemaUrl, scopeName, scopeVersion, scopeSchemaUrl } = emitter;
  const names = { resourceSchemaUrl, scopeName, scopeVersion, scopeSchemaUrl };
  const members = [`"resource":${attributesJson(emitter.resource)}`];
  if (emitter.scopeAttributes.length > 0) members.push(`"scopeAttributes":${attributesJson(emitter.scopeAttributes)}`);
  for (const [name, value] of Object.entries(names)) if (value) members.push(`"${name}":${JSON.stringify(value)}`);

  const stored = { service: serviceOf(emitter), environment: environmentOf(emitter), json: `{${members.join(',')}}` };
  const out = new ByteWriter();
  for (const text of Object.values(stored)) out.string(text);
  return { ...stored, bytes: new Source(out.bytes()) };
}

export function parseEmitter(json: string): Emitter {
  const stored = JSON.parse(json) as Partial<Omit<Emitter, 'resource' | 'scopeAttributes'>> &
    Partial<Record<'resource' | 'scopeAttributes', Record<string, unknown>>>;
  return {
    resource: attributesFromJson(stored.resource),
    resourceSchemaUrl: stored.resourceSchemaUrl ?? '',
    scopeName: stored.scopeName ?? '',
    scopeVersion: stored.scopeVersion ?? '',
    scopeAttributes: attributesFromJson(stored.scopeAttributes),
    scopeSchemaUrl: stored.scopeSchemaUrl ?? '',
  };
}
