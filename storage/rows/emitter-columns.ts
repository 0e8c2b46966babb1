import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { Source } from '../../model/bytes/source.js';
import { environmentOf, serviceOf, type Emitter } from '../../model/record.js';
import { attributesFromJson, attributesJson } from './attribute-columns.js';

export const EMITTER_COLUMNS = ['service', 'environment', 'emitter'] as const;

/** Encoded once for a scope, and copied into each of its rows. */
export function encodeEmitter(emitter: Emitter): Source {
  const { resourceSchemaUrl, scopeName, scopeVersion, scopeSchemaUrl } = emitter;
  const names = { resourceSchemaUrl, scopeName, scopeVersion, scopeSchemaUrl };
  const members = [`"resource":${attributesJson(emitter.resource)}`];
  if (emitter.scopeAttributes.length > 0) members.push(`"scopeAttributes":${attributesJson(emitter.scopeAttributes)}`);
  for (const [name, value] of Object.entries(names)) if (value) members.push(`"${name}":${JSON.stringify(value)}`);

  const out = new ByteWriter();
  out.string(serviceOf(emitter));
  out.string(environmentOf(emitter));
  out.string(`{${members.join(',')}}`);
  return new Source(out.bytes());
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
