import { ValueType, type Attribute } from '../../model/attributes.js';
import type { ContentRole } from '../../model/content.js';
import { FACT_NAMES, Facts, type FactName } from '../../model/facts.js';
import type { Emitter, TraceRecord } from '../../model/record.js';
import type { KeyRules } from './key-rules.js';

/** A longer value under a key that no dialect knows is taken for text, so that it expires with the text. */
const LONGEST_PLAIN = 64;
/** `{}`, `[]` and `""` hold nothing. */
const EMPTY_CONTENT = /^(?:\{\}|\[\]|""|)$/;
const NO_RANK = 0xffff;
const MOST_NAMES = 4096;
const SERVER_SPAN = 2;
const CONSUMER_SPAN = 5;
const REMOTE_PARENT_FLAGS = 0x300;

/** Fills in a record's facts from its attributes, in one pass over them. */
export class Describer {
  private readonly rules: KeyRules;
  private readonly ranks = new Uint16Array(FACT_NAMES.length);
  private readonly marksByName = new Map<string, number>();
  private readonly sharedMarks: number;
  private scopeMarks = 0;
  private resourceFacts = new Facts();

  constructor(rules: KeyRules) {
    this.rules = rules;
    this.sharedMarks = rules.marksOf((dialect) => dialect.shared);
  }

  emitter({ scopeName, resource }: Emitter): void {
    this.scopeMarks = this.rules.marksOf(({ scope }) => scope?.test(scopeName));
    this.resourceFacts = new Facts();
    this.readFacts(resource, this.resourceFacts);
  }

  record(record: TraceRecord): void {
    const { facts } = record;
    let marks = this.scopeMarks | this.nameMarks(record.name) | this.readFacts(record.attributes, facts);
    if (record.signal === 'log') this.noteEvent(record.name, record.attributes, facts, record.body);
    for (const event of record.events) {
      marks |= this.nameMarks(event.name);
      for (const attribute of event.attributes) this.noteContent(attribute, facts);
      this.noteEvent(event.name, event.attributes, facts);
    }

    const { dialects } = this.rules;
    if (marks !== 0) facts.source ??= dialects[lowestBit(marks & ~this.sharedMarks || marks)].name;
    for (let rest = marks; rest !== 0; rest &= rest - 1) dialects[lowestBit(rest)].refine?.(record);
    this.finish(record);
  }

  /** Returns the marks of the keys that it saw. */
  private readFacts(attributes: Attribute[], facts: Facts): number {
    const { ranks } = this;
    ranks.fill(NO_RANK);
    let marks = 0;
    for (const attribute of attributes) {
      const rule = this.rules.of(attribute.key);
      marks |= rule.marks;
      if (rule.facts.length === 0 || rule.content) this.noteContent(attribute, facts);
      for (const { name, position, rank, read } of rule.facts) {
        const value = rank < ranks[position] ? read(attribute) : undefined;
        if (value === undefined) continue;
        ranks[position] = rank;
        (facts as Record<FactName, unknown>)[name] = value;
      }
    }
    return marks;
  }

  private noteContent(attribute: Attribute, facts: Facts): void {
    const role = this.rules.of(attribute.key).content?.role;
    if (role) measure(attribute, role, facts);
    else attribute.isText = attribute.size > LONGEST_PLAIN;
  }

  private noteEvent(name: string, attributes: Attribute[], facts: Facts, body?: Attribute): void {
    const role = this.rules.eventRoles.get(name);
    if (!role) return;
    for (const attribute of body ? [...attributes, body] : attributes) {
      const { content, facts: stated } = this.rules.of(attribute.key);
      if (!content && stated.length === 0 && attribute.key.name !== 'event.name') measure(attribute, role, facts);
    }
  }

  private nameMarks(name: string): number {
    let marks = this.marksByName.get(name);
    if (marks === undefined) {
      marks = this.rules.marksOf(({ names }) => names?.test(name));
      if (this.marksByName.size >= MOST_NAMES) this.marksByName.clear();
      if (name.length <= 256) this.marksByName.set(name, marks);
    }
    return marks;
  }

  private finish(record: TraceRecord): void {
    const { facts, flags, level } = record;
    // With no word on its kind, a record is judged by its shape. A model's name alone is on many agent spans too.
    if (facts.kind === 'other' && this.ranks[0] === NO_RANK && record.signal === 'span') {
      if (facts.tool !== undefined) facts.kind = 'tool';
      else if (facts.model !== undefined && (facts.inputTokens ?? facts.outputTokens) !== undefined)
        facts.kind = 'model';
    }
    if (facts.kind === 'tool') facts.tool ??= record.name;
    else facts.inputHash = undefined;
    if (record.rare?.droppedAttributes) facts.incomplete = true;
    if (record.signal === 'span' && record.parentSpanId) {
      const remote = (flags & REMOTE_PARENT_FLAGS) === REMOTE_PARENT_FLAGS;
      if (remote || level === SERVER_SPAN || level === CONSUMER_SPAN) facts.remoteParent = true;
    }
    const { resourceFacts } = this;
    facts.version ??= resourceFacts.version;
    facts.sessionId ??= resourceFacts.sessionId;
    facts.userId ??= resourceFacts.userId;
    facts.tenantId ??= resourceFacts.tenantId;
    facts.origin ??= resourceFacts.origin;
  }
}

/** Marks a value as text, and notes its size and hash. */
export function measure(attribute: Attribute, role: ContentRole, facts: Facts): void {
  attribute.isText = true;
  const { source, start, end, scalar } = attribute;
  const empty = attribute.type === ValueType.empty || (attribute.size <= 2 && EMPTY_CONTENT.test(attribute.text()));
  const size = empty ? 0 : attribute.size || 1;
  if (role === 'input' || role === 'goal') {
    facts.inputLength = (facts.inputLength ?? 0) + size;
    // Only a tool's arguments are compared. A model's input is long, and its kind is nearly always known by now.
    if (facts.kind !== 'model') facts.inputHash = source.hash(start, end, (facts.inputHash ?? 0) + Number(scalar ?? 0));
  } else if (role === 'output' || role === 'answer') facts.outputLength = (facts.outputLength ?? 0) + size;
  else if (role === 'system' && size > 0) facts.systemHash = source.hash(start, end, facts.systemHash);
  else if (role === 'tools' && size > 0) facts.toolsHash = source.hash(start, end, facts.toolsHash);
}

function lowestBit(marks: number): number {
  return 31 - Math.clz32(marks & -marks);
}
