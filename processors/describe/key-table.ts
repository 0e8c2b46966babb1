import { perKey, type AttributeKey } from '../../model/attributes.js';
import type { ContentRole } from '../../model/content.js';
import { FACT_NAMES, type FactName } from '../../model/facts.js';
import type { Tables } from '../dialects/dialect.js';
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
  stated?: boolean;
  /** For an indexed key, what comes before its index. */
  prefix?: string;
}

/** All that some tables say about one attribute key. */
export interface KeyRule {
  facts: FactRule[];
  content: ContentRule[];
  /** A bit for each dialect that the key marks a record as. */
  marks: number;
}

/** Tables, compiled into one look-up. */
export class KeyTable {
  readonly of: (key: AttributeKey) => KeyRule;
  /** The rank of the last key so far. */
  rank: number;
  private readonly facts = new Map<string, FactRule[]>();
  private readonly content = new Map<string, ContentRule[]>();
  private readonly indexed: (ContentRule & { prefix: string })[] = [];

  constructor(rank: number, marksOf: (key: string) => number = () => 0) {
    this.rank = rank;
    this.of = perKey((name) => ({
      facts: this.facts.get(name) ?? [],
      content: this.content.get(name) ?? this.indexed.filter(({ prefix }) => name.startsWith(prefix)).slice(0, 1),
      marks: marksOf(name),
    }));
  }

  add({ kinds = {}, meanings = {}, facts = {}, content = {} }: Tables, stated?: boolean): this {
    for (const [name, keys] of Object.entries({ kind: kinds, ...meanings })) {
      for (const [key, values] of Object.entries(keys)) this.addFact(key, name as FactName, translator(values));
    }
    for (const [name, keys] of Object.entries(facts) as [FactName, string[]][]) {
      for (const key of keys) this.addFact(key, name, FACT_READERS[name] as FactReader);
    }
    for (const [role, keys] of Object.entries(content) as [ContentRole, string[]][]) {
      for (const key of keys) this.addContent(key, { role, rank: ++this.rank, stated });
    }
    return this;
  }

  private addFact(key: string, name: FactName, read: FactReader): void {
    const rule = { name, position: FACT_NAMES.indexOf(name), rank: ++this.rank, read };
    this.facts.set(key, [...(this.facts.get(key) ?? []), rule]);
  }

  private addContent(key: string, rule: ContentRule): void {
    const others = this.content.get(key) ?? [];
    if (key.endsWith('.*')) this.indexed.push({ ...rule, prefix: key.slice(0, -1) });
    else if (!others.some(({ role }) => role === rule.role)) this.content.set(key, [...others, rule]);
  }
}

const LONGEST_WORD = 128;

function translator(values: Record<string, unknown>): FactReader {
  const byValue = new Map(Object.entries(values));
  // Upper case is the usual other spelling, and MLflow sends each value as JSON.
  for (const [word, meaning] of [...byValue]) byValue.set(word.toUpperCase(), meaning).set(`"${word}"`, meaning);
  return (attribute) => {
    if (attribute.size > LONGEST_WORD) return undefined;
    const text = attribute.text();
    return byValue.get(text) ?? byValue.get(text.toLowerCase());
  };
}
