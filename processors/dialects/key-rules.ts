import { perKey, type AttributeKey } from '../../model/attributes.js';
import type { ContentRole } from '../../model/content.js';
import { FACT_NAMES, type FactName } from '../../model/facts.js';
import type { Dialect } from './dialect.js';
import { FACT_READERS, type FactReader } from './fact-readers.js';

export interface FactRule {
  name: FactName;
  position: number;
  /** Of two keys for one field, the lower rank wins. */
  rank: number;
  read: FactReader;
}

export interface ContentRule {
  role: ContentRole;
  rank: number;
  /** For an indexed key, what comes before its index. */
  prefix?: string;
}

/** All that the dialects say about one attribute key. */
export interface KeyRule {
  facts: FactRule[];
  content?: ContentRule;
  /** A bit for each dialect that the key marks a record as. */
  marks: number;
}

/** The dialects' tables, compiled into one look-up. */
export class KeyRules {
  readonly dialects: Dialect[];
  readonly eventRoles = new Map<string, ContentRole>();
  readonly of: (key: AttributeKey) => KeyRule = perKey((name) => this.compile(name));
  private readonly facts = new Map<string, FactRule[]>();
  private readonly content = new Map<string, ContentRule>();
  private readonly indexed: Required<ContentRule>[] = [];
  private rank = 0;

  constructor(dialects: Dialect[]) {
    this.dialects = dialects;
    for (const { kinds = {}, facts = {}, content = {}, events = {} } of dialects) {
      for (const [key, meanings] of Object.entries(kinds)) {
        const byValue = new Map(Object.entries(meanings));
        this.addFact(
          key,
          'kind',
          (attribute) => byValue.get(attribute.text()) ?? byValue.get(attribute.text().toLowerCase()),
        );
      }
      for (const [name, keys] of Object.entries(facts) as [FactName, string[]][]) {
        for (const key of keys) this.addFact(key, name, FACT_READERS[name] as FactReader);
      }
      for (const [role, keys] of Object.entries(content) as [ContentRole, string[]][]) {
        for (const key of keys) this.addContent(key, role);
      }
      for (const [name, role] of Object.entries(events))
        if (!this.eventRoles.has(name)) this.eventRoles.set(name, role);
    }
  }

  /** A bit for each dialect that passes a test. */
  marksOf(test: (dialect: Dialect) => boolean | undefined): number {
    return this.dialects.reduce((marks, dialect, index) => (test(dialect) ? marks | (1 << index) : marks), 0);
  }

  private addFact(key: string, name: FactName, read: FactReader): void {
    const rule = { name, position: FACT_NAMES.indexOf(name), rank: ++this.rank, read };
    this.facts.set(key, [...(this.facts.get(key) ?? []), rule]);
  }

  private addContent(key: string, role: ContentRole): void {
    const rank = ++this.rank;
    if (key.endsWith('.*')) this.indexed.push({ role, rank, prefix: key.slice(0, -1) });
    else if (!this.content.has(key)) this.content.set(key, { role, rank });
  }

  private compile(name: string): KeyRule {
    return {
      facts: this.facts.get(name) ?? [],
      content: this.content.get(name) ?? this.indexed.find(({ prefix }) => name.startsWith(prefix)),
      marks: this.marksOf(({ prefixes }) => prefixes?.some((prefix) => name.startsWith(prefix))),
    };
  }
}
