import type { ContentRole } from '../../model/content.js';
import type { FactName } from '../../model/facts.js';
import type { TraceRecord } from '../../model/record.js';
import type { Kind } from '../../model/vocabulary.js';

/**
 * How one runtime or convention names things. The three tables apply to every record, because one span often mixes
 * dialects. For each field the first usable key wins: keys in their order here, dialects in the order of `DIALECTS`.
 */
export interface Dialect {
  name: string;
  /** A convention that many runtimes share. It is a record's source only when no other dialect claims the record. */
  shared?: boolean;

  /** A record is this dialect's when it has a key with one of these prefixes, or a scope or a name that matches. */
  prefixes?: string[];
  scope?: RegExp;
  names?: RegExp;

  /** For each key, its values (in lower case) and the kinds that they mean. */
  kinds?: Record<string, Record<string, Kind>>;
  facts?: Partial<Record<FactName, string[]>>;
  /** A key that ends in `.*` takes every key with that prefix, as indexed messages have. */
  content?: Partial<Record<ContentRole, string[]>>;
  /** Span events and log records whose attributes and body are all content, by name. */
  events?: Record<string, ContentRole>;

  /** What a table cannot say. It runs on the ingest path, for this dialect's records only, and parses no messages. */
  refine?(record: TraceRecord): void;
}
