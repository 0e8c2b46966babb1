import type { ContentRole } from '../../model/content.js';
import type { FactName, Facts } from '../../model/facts.js';
import type { TraceRecord } from '../../model/record.js';
import type { Kind } from '../../model/vocabulary.js';

/** Attribute keys and what they mean. For each field the first usable key wins. */
export interface Tables {
  /** For each key, its values (in lower case) and the kinds that they mean. */
  kinds?: Record<string, Record<string, Kind>>;
  /** The same for other facts. They rank ahead of `facts`. */
  meanings?: { [Name in FactName]?: Record<string, Record<string, Facts[Name]>> };
  facts?: Partial<Record<FactName, string[]>>;
  /** A key that ends in `.*` takes every key with that prefix, as indexed messages have. */
  content?: Partial<Record<ContentRole, string[]>>;
}

/**
 * How one runtime or convention names things. Its tables apply to every record, because one span often mixes
 * dialects, and they rank in the order of `DIALECTS`.
 */
export interface Dialect extends Tables {
  name: string;
  /** A convention that many runtimes share. It is a record's source only when no other dialect claims the record. */
  shared?: boolean;
  /** Its keys are the user's own word: no `refine` changes the kind, and the goal and the answer are the run's. */
  stated?: boolean;

  /** A record is this dialect's when it has a key with one of these prefixes, or a scope or a name that matches. */
  prefixes?: string[];
  scope?: RegExp;
  names?: RegExp;
  /** A last check, where those could match another program's record. */
  confirm?(record: TraceRecord): boolean;

  /** Keys such as `model` or `prompt`, which mean this only on the dialect's own records. They rank last. */
  own?: Tables;
  /** Span events and log records that carry content, by name. `attributes` stands in for the span's own. */
  events?: Record<string, ContentRole | 'attributes'>;

  /** What a table cannot say. It runs on the ingest path, for this dialect's records only, and parses no messages. */
  refine?(record: TraceRecord): void;
  /** By key: digs the content out of a parsed value whose shape does not tell. It runs only when the text is read. */
  unwrap?: Record<string, Unwrap>;
}

/** Undefined leaves the value as it is. */
export type Unwrap = (value: unknown, record: TraceRecord, role: ContentRole) => unknown;

/** The members of an event that hold its words, best first. */
export const EVENT_PAYLOADS = ['content', 'message', 'input', 'response', 'output', 'gen_ai.event.content', 'body'];
