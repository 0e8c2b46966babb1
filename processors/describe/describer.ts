import { textAttribute, type Attribute } from '../../model/attributes.js';
import type { ContentRole } from '../../model/content.js';
import { FACT_NAMES, Facts, type FactName } from '../../model/facts.js';
import type { Emitter, SpanEvent, TraceRecord } from '../../model/record.js';
import type { Kind } from '../../model/vocabulary.js';
import { EVENT_PAYLOADS } from '../dialects/dialect.js';
import { mayBeFreeText } from '../redaction/free-text.js';
import type { KeyRules } from './key-rules.js';
import type { KeyRule, KeyTable } from './key-table.js';
import { hashOf, measure } from './measure.js';

/** A longer value is no name or id, whatever its key. */
const LONGEST_FACT = 256;
const NO_RANK = 0xffff;
const KIND = FACT_NAMES.indexOf('kind');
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
  private readonly doubtfulMarks: number;
  /** The current record's input, which is hashed once the record turns out to be a tool call. */
  private inputs?: Attribute[];
  private scopeMarks = 0;
  private resourceFacts = new Facts();

  constructor(rules: KeyRules) {
    this.rules = rules;
    this.sharedMarks = rules.marksOf((dialect) => dialect.shared);
    this.doubtfulMarks = rules.marksOf((dialect) => dialect.confirm !== undefined);
  }

  emitter({ scopeName, resource }: Emitter): void {
    this.scopeMarks = this.rules.marksOf(({ scope }) => scope?.test(scopeName));
    this.resourceFacts = new Facts();
    this.ranks.fill(NO_RANK);
    this.read(resource, this.resourceFacts);
  }

  record(record: TraceRecord): void {
    const { facts } = record;
    this.ranks.fill(NO_RANK);
    this.inputs = undefined;
    let marks = this.scopeMarks | this.nameMarks(record.name) | this.read(record.attributes, facts);
    if (record.signal === 'log') this.notePayload(this.rules.eventRoles.get(record.name), record, facts, record.body);
    for (const event of record.events) marks |= this.readEvent(event, record);
    if (marks !== 0) this.applyDialects(record, marks);
    this.finish(record);
  }

  /** Returns the marks of the keys that it saw. */
  private read(attributes: Attribute[], facts: Facts): number {
    let marks = 0;
    for (const attribute of attributes) {
      const rule = this.rules.of(attribute.key);
      marks |= rule.marks;
      if (rule.facts.length > 0) this.noteFacts(attribute, rule, facts);
      if (rule.content.length > 0) this.noteContent(attribute, rule, facts);
      else if (rule.facts.length === 0) attribute.isText = mayBeFreeText(attribute);
    }
    return marks;
  }

  private noteFacts(attribute: Attribute, rule: KeyRule, facts: Facts): void {
    const { ranks } = this;
    for (const { name, position, rank, read } of rule.facts) {
      // A reason can quote what a user wrote.
      if (name === 'outcomeReason' || name === 'decisions' || attribute.size > LONGEST_FACT) attribute.isText = true;
      const value = rank < ranks[position] ? read(attribute) : undefined;
      if (value === undefined) continue;
      ranks[position] = rank;
      (facts as Record<FactName, unknown>)[name] = value;
    }
  }

  private noteContent(attribute: Attribute, rule: KeyRule, facts: Facts): void {
    for (const { role, stated } of rule.content) {
      if (measure(attribute, role, facts, stated)) (this.inputs ??= []).push(attribute);
    }
  }

  private readEvent(event: SpanEvent, { facts, status }: TraceRecord): number {
    const { name, attributes } = event;
    const role = this.rules.eventRoles.get(name);
    if (role === 'attributes') return this.nameMarks(name) | this.read(attributes, facts);
    for (const attribute of attributes) {
      attribute.isText = mayBeFreeText(attribute);
      this.noteContent(attribute, this.rules.of(attribute.key), facts);
    }
    this.notePayload(role, event, facts);
    if (status === 'error' && name === 'exception') facts.errorType ??= textAttribute(attributes, 'exception.type');
    return this.nameMarks(name);
  }

  private notePayload(
    role: ContentRole | 'attributes' | undefined,
    { attributes }: { attributes: Attribute[] },
    facts: Facts,
    body?: Attribute,
  ): void {
    if (role === undefined || role === 'attributes') return;
    for (const attribute of body ? [...attributes, body] : attributes) {
      const { name } = attribute.key;
      if (!EVENT_PAYLOADS.includes(name)) attribute.isText ||= name === 'tool_calls' || name === 'tool.result';
      else if (measure(attribute, role, facts)) (this.inputs ??= []).push(attribute);
    }
  }

  private applyDialects(record: TraceRecord, claims: number): void {
    const { facts } = record;
    const { dialects, statedRank } = this.rules;
    let marks = claims;
    for (let rest = marks & this.doubtfulMarks; rest !== 0; rest &= rest - 1) {
      if (!dialects[lowestBit(rest)].dialect.confirm?.(record)) marks ^= rest & -rest;
    }
    if (marks === 0) return;
    const { dialect, own } = dialects[lowestBit(marks & ~this.sharedMarks || marks)];
    facts.source ??= dialect.name;
    if (own) this.readOwn(record.attributes, own, facts);
    const { kind } = facts;
    for (let rest = marks; rest !== 0; rest &= rest - 1) dialects[lowestBit(rest)].dialect.refine?.(record);
    if (this.ranks[KIND] <= statedRank) facts.kind = kind;
  }

  private readOwn(attributes: Attribute[], own: KeyTable, facts: Facts): void {
    for (const attribute of attributes) {
      const rule = own.of(attribute.key);
      this.noteFacts(attribute, rule, facts);
      this.noteContent(attribute, rule, facts);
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
    if (facts.kind === 'other' && this.ranks[KIND] === NO_RANK && record.signal === 'span')
      facts.kind = kindByShape(record);
    if (facts.kind === 'tool') {
      facts.tool ??= record.name;
      if (this.inputs && facts.inputLength !== undefined) facts.inputHash = hashOf(this.inputs);
    }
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

/** For a span with no word on its kind. A model's name alone is on many agent spans too. */
function kindByShape({ facts, name, status }: TraceRecord): Kind {
  if (facts.tool !== undefined) return 'tool';
  if (facts.agent !== undefined && name.startsWith('invoke_agent')) return 'agent';
  if (facts.model === undefined) return 'other';
  const failedCall = status === 'error' && facts.agent === undefined;
  return failedCall || (facts.inputTokens ?? facts.outputTokens ?? facts.responseId) !== undefined ? 'model' : 'other';
}

function lowestBit(marks: number): number {
  return 31 - Math.clz32(marks & -marks);
}
