// The optional removal of reasoning and of long tool payloads. Both are also in the history that each model call resends.
import { ValueType, type Attribute } from '../../model/attributes.js';
import { parseJson } from '../../model/json.js';
import { MOST_NESTING } from '../../model/limits.js';
import type { TraceRecord } from '../../model/record.js';
import { isObject, type Json } from '../content/values.js';
import type { KeyRules } from '../describe/key-rules.js';
import type { PrivacyOptions } from './options.js';

const MENTIONS_REASONING = /reasoning|think|thought/i;
const REASONING_TYPE = /reasoning|thinking/;
const REASONING_MEMBER = /^(?:reasoning_?(?:content|details|text)|thinking_blocks)$/i;
/** Flattened messages, and runtimes that send reasoning under a key of its own. */
const REASONING_KEY =
  /(?:^|\.)(?:reasoning|thinking|reasoning_?(?:content|text|details|summary))(?:\.(?:\d+\..*|text|content|delta))?$/i;
const INLINE_REASONING = /<(think|thinking|reasoning)>.*?(?:<\/\1>\s*|$)/gs;
const REASONING_IN_CUT_JSON = /["'](?:\w{0,16}(?:reasoning|thinking)\w{0,16}|thought)\\*["'].*/s;
const TOOL_PART_TYPE =
  /(?:tool|function)[_-](?:call|use|call_response|call_output|response|result|output|return)$|^tool$/;
const TOOL_MEMBER = /^(?:function|tool_?(?:use|result|call|request|response)|function_?(?:call|response))$/i;
const PAYLOAD_MEMBERS = ['arguments', 'args', 'input', 'response', 'result', 'output', 'content', 'parts'];
const TOOL_PAYLOAD_KEY = /\.(?:function\.)?arguments$|^tool\.result$/;

export class ContentTrimmer {
  private readonly dropReasoning: boolean;
  private readonly most: number;
  private readonly rules: KeyRules;

  static for(options: PrivacyOptions, rules: KeyRules): ContentTrimmer | undefined {
    return options.dropReasoning || options.maxToolPayload !== undefined
      ? new ContentTrimmer(options, rules)
      : undefined;
  }

  private constructor({ dropReasoning = false, maxToolPayload = Infinity }: PrivacyOptions, rules: KeyRules) {
    this.dropReasoning = dropReasoning;
    this.most = maxToolPayload;
    this.rules = rules;
  }

  /** Comes after the record is described, so its sizes and hashes are those of what was sent. */
  record(record: TraceRecord): void {
    const isTool = record.facts.kind === 'tool';
    const isPayload = (name: string): boolean => isTool || name === 'gen_ai.tool.message';
    for (const owner of [record, ...record.events]) {
      if (this.dropReasoning) owner.attributes = this.withoutReasoning(owner.attributes);
      const ofTools = flattened(owner.attributes, /\.role$/, /^tool$/);
      for (const attribute of owner.attributes) {
        const { name } = attribute.key;
        const inToolMessage = ofTools.has(name.replace(/content(?:s\..*)?$/, ''));
        if (attribute.isText)
          this.trim(attribute, isPayload(owner.name) || inToolMessage || TOOL_PAYLOAD_KEY.test(name));
      }
    }
    if (record.body) this.trim(record.body, isPayload(record.name));
  }

  private withoutReasoning(attributes: Attribute[]): Attribute[] {
    const parts = flattened(attributes, /\.\d+\.(?:\w+\.)?type$/, REASONING_TYPE);
    return attributes.filter(({ key, isText }) => {
      if (parts.has(ownerOf(key.name))) return false;
      if (this.rules.of(key).content.some(({ role }) => role === 'reasoning')) return false;
      return !(isText && REASONING_KEY.test(key.name));
    });
  }

  private trim(attribute: Attribute, isPayload: boolean): void {
    const text = attribute.text();
    const trimmed = isPayload ? this.capped(text) : this.text(text, 0);
    if (trimmed !== text)
      attribute.replace(trimmed, isPayload || parseJson(trimmed) === undefined ? ValueType.string : attribute.type);
  }

  private text(text: string, depth: number): string {
    const reasons = this.dropReasoning && MENTIONS_REASONING.test(text);
    if (!reasons && Buffer.byteLength(text) <= this.most) return text;
    const looksLikeJson = /^[\s[]*\{\s*["']/.test(text);
    const parsed = looksLikeJson ? parseJson(text) : undefined;
    if (parsed !== undefined) {
      const trimmed = this.value(parsed, depth);
      return trimmed === parsed ? text : JSON.stringify(trimmed ?? {});
    }
    if (!reasons) return text;
    // Messages that cannot be parsed lose all from their first reasoning on.
    return (looksLikeJson ? text.replace(REASONING_IN_CUT_JSON, '') : text).replace(INLINE_REASONING, '');
  }

  /** Returns the same value when nothing in it changes, and undefined when it is reasoning. */
  private value(value: unknown, depth: number, isToolPart = false): unknown {
    if (depth > MOST_NESTING) return value;
    if (typeof value === 'string') return this.text(value, depth + 1);
    if (Array.isArray(value)) {
      const items = value.map((item) => this.value(item, depth + 1));
      return items.every((item, index) => item === value[index]) ? value : items.filter((item) => item !== undefined);
    }
    if (!isObject(value)) return value;
    const type = value.type ?? value.block_type ?? value.part_kind;
    const is = (pattern: RegExp): boolean => typeof type === 'string' && pattern.test(type);
    if (this.dropReasoning && (is(REASONING_TYPE) || value.thought === true || isObject(value.reasoningContent)))
      return undefined;
    const ofTool = isToolPart || is(TOOL_PART_TYPE) || (value.role === 'tool' && typeof value.content === 'string');
    const members = Object.entries(value).map(([name, member]) => [
      name,
      this.member(value, name, member, ofTool, depth),
    ]);
    return members.every(([name, member]) => member === value[name as string]) ? value : Object.fromEntries(members);
  }

  private member(owner: Json, name: string, member: unknown, ofTool: boolean, depth: number): unknown {
    // A bare "reasoning" is the provider's only on a message. Elsewhere it is a field of the user's own answer.
    const isReasoning = REASONING_MEMBER.test(name) || ('role' in owner && /^(?:reasoning|thinking)$/.test(name));
    if (this.dropReasoning && isReasoning) return undefined;
    if (!ofTool || !PAYLOAD_MEMBERS.includes(name)) return this.value(member, depth + 1, TOOL_MEMBER.test(name));
    const whole = typeof member === 'string' ? member : JSON.stringify(member);
    const capped = this.capped(whole);
    return capped === whole ? member : capped;
  }

  private capped(text: string): string {
    const size = Buffer.byteLength(text);
    if (size <= this.most) return text;
    const kept = Buffer.from(text)
      .toString('utf8', 0, this.most)
      .replace(/\ufffd$/, '');
    return `${kept}[${size - Buffer.byteLength(kept)} more bytes not stored]`;
  }
}

/** For messages that are sent as many keys: what comes before each `field` that has such a value. */
function flattened(attributes: Attribute[], field: RegExp, value: RegExp): Set<string> {
  const found = attributes.filter((attribute) => field.test(attribute.key.name) && value.test(attribute.text()));
  return new Set(found.map(({ key }) => ownerOf(key.name)));
}

function ownerOf(key: string): string {
  return key.slice(0, key.lastIndexOf('.') + 1);
}
