import { perKey, ValueType, type Attribute } from '../../model/attributes.js';
import { Source } from '../../model/bytes/source.js';
import type { Emitter, MetricPoint, TraceRecord } from '../../model/record.js';
import { AnchorScanner } from './anchor-scanner.js';
import { cutInlineMedia, LEAST_MEDIA_BYTES, mayHoldMedia } from './inline-media.js';
import { CREDENTIAL_PATTERNS, isSecretKey, MASK, type Pattern } from './patterns.js';

const SHORTEST_SECRET = 10;
const MOST_CLEAN_NAMES = 4096;
const hasSecretKey = perKey(isSecretKey);

/** Masks credentials in everything that a record carries. It runs first, so nothing else ever sees them. */
export class Redactor {
  private readonly patterns: Pattern[];
  private readonly scanner: AnchorScanner;
  /** Span and event names repeat, so each is checked once. */
  private readonly cleanNames = new Set<string>();

  constructor(patterns: Pattern[] = CREDENTIAL_PATTERNS) {
    this.patterns = patterns;
    this.scanner = new AnchorScanner(patterns.map((pattern) => pattern.anchors));
  }

  emitter(emitter: Emitter): void {
    this.attributes(emitter.resource);
    this.attributes(emitter.scopeAttributes);
  }

  record(record: TraceRecord): void {
    record.name = this.name(record.name);
    record.statusMessage = this.text(record.statusMessage);
    this.attributes(record.attributes);
    if (record.body) this.value(record.body);
    if (record.rare?.traceState) record.rare.traceState = this.text(record.rare.traceState);
    for (const event of record.events) {
      event.name = this.name(event.name);
      this.attributes(event.attributes);
    }
    if (record.links) for (const link of record.links) this.attributes(link.attributes);
  }

  point(point: MetricPoint): void {
    this.attributes(point.attributes);
    for (const exemplar of point.exemplars) this.attributes(exemplar.attributes);
  }

  text(text: string): string {
    if (text.length < SHORTEST_SECRET) return text;
    const source = Source.of(text);
    return this.mask(text, this.scanner.scan(source, 0, source.buffer.length));
  }

  private name(name: string): string {
    if (this.cleanNames.has(name)) return name;
    const masked = this.text(name);
    if (this.cleanNames.size >= MOST_CLEAN_NAMES) this.cleanNames.clear();
    if (masked === name && name.length <= 256) this.cleanNames.add(name);
    return masked;
  }

  private attributes(attributes: Attribute[]): void {
    for (const attribute of attributes) {
      // A number or a flag under such a key is a count or a setting.
      if (attribute.size > 0 && hasSecretKey(attribute.key)) attribute.replace(MASK, ValueType.string);
      else this.value(attribute);
    }
  }

  private value(attribute: Attribute): void {
    const { source, start, end, size } = attribute;
    if (size < SHORTEST_SECRET) return;
    const groups = this.scanner.scan(source, start, end);
    const media = size >= LEAST_MEDIA_BYTES && mayHoldMedia(source.buffer, start, end);
    if (groups === 0 && !media) return;
    const text = attribute.text();
    const masked = this.mask(media ? cutInlineMedia(text) : text, groups);
    if (masked !== text)
      attribute.replace(masked, attribute.type === ValueType.json ? ValueType.json : ValueType.string);
  }

  private mask(text: string, groups: number): string {
    return this.patterns.reduce(
      (result, pattern, index) => (groups & (1 << index) ? pattern.mask(result) : result),
      text,
    );
  }
}
