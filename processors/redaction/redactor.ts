import { Attribute, perKey, ValueType, type AttributeKey } from '../../model/attributes.js';
import type { Emitter, Metric, MetricPoint, TraceRecord } from '../../model/record.js';
import { maskCredentials, maskFound, SHORTEST_SECRET, suspectPatterns, suspectsIn } from './credentials.js';
import { cutInlineMedia, LEAST_MEDIA_BYTES, mayHoldMedia } from './inline-media.js';
import { isOpaque, secrecyOfKey } from './named-secrets.js';
import type { PrivacyOptions } from './options.js';
import { MASK } from './pattern.js';
import { optionalMask } from './personal-data.js';
import { pseudonym } from './pseudonym.js';

const MOST_CLEAN_NAMES = 4096;

type KeyKind = ReturnType<typeof secrecyOfKey> | 'itself';

/** Masks secrets in everything that a record carries. It runs first, so nothing else ever sees them. */
export class Redactor {
  private readonly optional: ReturnType<typeof optionalMask>;
  private readonly idKeys: Set<string>;
  private readonly kindOf: (key: AttributeKey) => KeyKind;
  /** Names repeat, so each is checked once. */
  private readonly cleanNames = new Set<string>();
  private lastMetric?: Metric;

  /** `idKeys` are the attributes that name a run, a session or a user. */
  constructor(options: PrivacyOptions = {}, idKeys: string[] = []) {
    this.optional = optionalMask(options);
    this.idKeys = new Set(idKeys);
    this.kindOf = perKey((name) => (this.text(name) === name ? secrecyOfKey(name) : 'itself'));
  }

  emitter(emitter: Emitter): void {
    this.attributes(emitter.resource);
    this.attributes(emitter.scopeAttributes);
    for (const field of ['scopeName', 'scopeVersion', 'scopeSchemaUrl', 'resourceSchemaUrl'] as const)
      emitter[field] = this.name(emitter[field]);
  }

  record(record: TraceRecord): void {
    const { rare } = record;
    record.name = this.name(record.name);
    if (record.statusMessage) record.statusMessage = this.text(record.statusMessage);
    this.attributes(record.attributes);
    if (record.body) this.value(record.body);
    if (rare?.traceState) rare.traceState = this.text(rare.traceState);
    if (rare?.severityText) rare.severityText = this.name(rare.severityText);
    for (const event of record.events) {
      event.name = this.name(event.name);
      this.attributes(event.attributes);
    }
    if (!record.links) return;
    for (const link of record.links) {
      link.traceState = this.text(link.traceState);
      this.attributes(link.attributes);
    }
  }

  point(point: MetricPoint): void {
    const { metric } = point;
    if (metric !== this.lastMetric)
      for (const field of ['name', 'description', 'unit'] as const) metric[field] = this.name(metric[field]);
    this.lastMetric = metric;
    // Series that one mask made alike would overwrite each other.
    this.attributes(point.attributes, true);
    for (const exemplar of point.exemplars) this.attributes(exemplar.attributes);
  }

  text(text: string): string {
    const masked = maskCredentials(text);
    return this.optional ? this.optional(masked) : masked;
  }

  private name(name: string): string {
    if (this.cleanNames.has(name)) return name;
    const masked = this.text(name);
    if (this.cleanNames.size >= MOST_CLEAN_NAMES) this.cleanNames.clear();
    if (masked === name && name.length <= 256) this.cleanNames.add(name);
    return masked;
  }

  private attributes(attributes: Attribute[], keepApart = false): void {
    for (let index = 0; index < attributes.length; index++) {
      const attribute = attributes[index];
      const kind = this.kindOf(attribute.key);
      if (kind === 'no') this.value(attribute, keepApart);
      // A number or a flag under such a key is a count or a setting.
      else if (kind === 'always' ? attribute.size > 0 : kind === 'if-opaque' && isOpaqueValue(attribute))
        attribute.replace(keepApart ? pseudonym(attribute.text()) : MASK, ValueType.string);
      else this.value(attribute, keepApart);
      if (kind === 'itself')
        attributes[index] = Attribute.of(pseudonym(attribute.key.name), attribute.text(), attribute.type);
    }
  }

  private value(attribute: Attribute, keepApart = false): void {
    const { passage } = attribute;
    const masked = passage ? (passage.masked ??= this.masked(attribute)) : this.masked(attribute);
    if (masked === false) return;
    if (keepApart || this.idKeys.has(attribute.key.name))
      attribute.replace(pseudonym(attribute.text()), ValueType.string);
    else attribute.replace(masked, attribute.type === ValueType.json ? ValueType.json : ValueType.string);
  }

  /** False when the value has nothing to mask. */
  private masked(attribute: Attribute): string | false {
    const { source, start, end, size, passage } = attribute;
    const groups = passage ? suspectsIn(passage) : size < SHORTEST_SECRET ? 0 : suspectPatterns(source, start, end);
    const media = size >= LEAST_MEDIA_BYTES && mayHoldMedia(source.buffer, start, end);
    const optional = size > 0 && attribute.type !== ValueType.bytes ? this.optional : undefined;
    if (groups === 0 && !media && !optional) return false;
    const text = attribute.text();
    let masked = maskFound(media ? cutInlineMedia(text) : text, groups);
    if (optional) masked = optional(masked);
    return masked !== text && masked;
  }
}

function isOpaqueValue(attribute: Attribute): boolean {
  return attribute.type === ValueType.string && isOpaque(attribute.text()) && Number.isNaN(Number(attribute.text()));
}
