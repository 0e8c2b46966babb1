import type { ContentRole } from '../../model/content.js';
import type { Dialect, Unwrap } from '../dialects/dialect.js';
import { KeyTable } from './key-table.js';

const MOST_DIALECTS = 31;

export interface CompiledDialect {
  dialect: Dialect;
  own?: KeyTable;
  unwrap: Map<string, Unwrap>;
}

/** Every dialect's tables, compiled. */
export class KeyRules {
  /** The dialects that can claim a record. Each has a bit, by its place here. */
  readonly dialects: CompiledDialect[];
  readonly eventRoles = new Map<string, ContentRole | 'attributes'>();
  readonly table: KeyTable;
  readonly of: KeyTable['of'];
  /** Keys up to this rank are the user's own word. */
  readonly statedRank: number = 0;
  private readonly byName: Map<string | undefined, CompiledDialect>;

  constructor(dialects: Dialect[]) {
    this.table = new KeyTable(0, (key) =>
      this.marksOf(({ prefixes }) => prefixes?.some((prefix) => key.startsWith(prefix))),
    );
    this.of = this.table.of;
    for (const dialect of dialects) {
      this.table.add(dialect, dialect.stated);
      if (dialect.stated) this.statedRank = this.table.rank;
      for (const [name, role] of Object.entries(dialect.events ?? {})) this.eventRoles.set(name, role);
    }
    this.dialects = dialects
      .filter(({ prefixes, scope, names }) => prefixes ?? scope ?? names)
      .map((dialect) => ({
        dialect,
        own: dialect.own && new KeyTable(this.table.rank).add(dialect.own),
        unwrap: new Map(Object.entries(dialect.unwrap ?? {})),
      }));
    this.byName = new Map(this.dialects.toReversed().map((each) => [each.dialect.name, each]));
    if (this.dialects.length > MOST_DIALECTS) throw new Error(`Only ${MOST_DIALECTS} dialects can claim records.`);
  }

  /** A bit for each dialect that passes a test. */
  marksOf(test: (dialect: Dialect) => boolean | undefined): number {
    return this.dialects.reduce((marks, { dialect }, index) => (test(dialect) ? marks | (1 << index) : marks), 0);
  }

  named(name: string | undefined): CompiledDialect | undefined {
    return this.byName.get(name);
  }
}
