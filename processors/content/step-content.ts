import {
  textOf,
  type Content,
  type ContentRole,
  type Message,
  type OfferedTool,
  type RetrievedDocument,
} from '../../model/content.js';
import type { Facts } from '../../model/facts.js';
import type { TraceRecord } from '../../model/record.js';
import type { KeyRules } from '../describe/key-rules.js';
import { readArguments, readDocuments, readResult, readTools, toolsInRequest } from './listings.js';
import { DATA_ROLE, readMessages, type Speaker } from './messages.js';
import { textParts, toolCall } from './parts.js';
import { sentValues, type Sent } from './sent-values.js';
import { asList, asText, decoded, isObject } from './values.js';
import { answerIn, FINAL_ANSWER_TOOL, finalAnswer, requestIn, unlessPrinted } from './words.js';

/** Reads the text of a step's records. Each part is parsed only when it is asked for. */
export class StepContent implements Content {
  private readonly step: Facts;
  private readonly records: TraceRecord[];
  private readonly rules: KeyRules;
  private input?: Message[];
  private output?: Message[];

  constructor(step: Facts, records: TraceRecord[], rules: KeyRules) {
    this.step = step;
    this.records = records;
    this.rules = rules;
  }

  get goal(): string | undefined {
    const stated = this.stated('goal', (sent) => requestIn(readMessages(sent, 'user')));
    return stated ?? this.words(requestIn(this.inputMessages));
  }

  get answer(): string | undefined {
    const stated = this.stated('answer', (sent) => answerIn(readMessages(sent, 'assistant'), false));
    if (stated !== undefined) return stated;
    const { kind, tool, finishReason } = this.step;
    if (kind === 'tool' && FINAL_ANSWER_TOOL.test(tool ?? '')) return finalAnswer(this.arguments) ?? this.result;
    return this.words(answerIn(this.outputMessages, finishReason === 'tool_call'));
  }

  get system(): string | undefined {
    const own = this.messages('system', 'system');
    const messages = own.length > 0 ? own : this.inputMessages.filter(({ role }) => role === 'system');
    return messages.map(textOf).join('\n\n') || undefined;
  }

  get template(): string | undefined {
    return this.text('template');
  }

  get tools(): OfferedTool[] {
    const listed = this.list('tools', readTools);
    return listed.length > 0 || this.step.kind !== 'model' ? listed : this.list('input', toolsInRequest);
  }

  get inputMessages(): Message[] {
    return (this.input ??= this.messages('input', 'user'));
  }

  get outputMessages(): Message[] {
    return (this.output ??= this.reply());
  }

  get arguments(): string | undefined {
    return this.text('input', readArguments);
  }

  get result(): string | undefined {
    return this.text('output', readResult);
  }

  get documents(): RetrievedDocument[] {
    const listed = this.list('documents', readDocuments);
    return listed.length > 0 || this.step.kind !== 'retrieval' ? listed : this.list('output', readDocuments);
  }

  get matched(): string | undefined {
    return this.text('matched');
  }

  get rewritten(): string | undefined {
    return this.text('rewritten');
  }

  /** Some runtimes send a reply's reasoning and tool calls apart from its text. */
  private reply(): Message[] {
    // From a model or an agent, a structure is an answer in a fixed form. From a graph's node it is only state.
    const speaks = this.step.kind === 'model' || this.step.kind === 'agent';
    const messages = this.messages('output', 'assistant');
    if (speaks && messages[0]?.role === DATA_ROLE) messages[0].role = 'assistant';
    const reasoning = textParts(this.text('reasoning'), 'reasoning');
    const calls = this.list('toolCalls', (sent) => asList(decoded(sent)).map(decoded).filter(isObject).map(toolCall));
    if (reasoning.length + calls.length === 0) return messages;
    const { role = 'assistant', parts = [] } = messages.pop() ?? {};
    return [...messages, { role, parts: [...reasoning, ...parts, ...calls] }];
  }

  private words(text: string | undefined): string | undefined {
    return this.step.kind === 'model' ? text : unlessPrinted(text);
  }

  private stated(role: ContentRole, read: (sent: unknown) => string | undefined): string | undefined {
    return this.first(role, (sent) => (sent.stated ? asText(sent.value()) : read(sent.value())) || undefined);
  }

  /** Messages from any key are better than a bare structure from a more trusted one. */
  private messages(role: ContentRole, speaker: Speaker): Message[] {
    let data: Message[] | undefined;
    const messages = this.first(role, (sent) => {
      const found = readMessages(sent.value(), speaker);
      if (found[0]?.role !== DATA_ROLE) return found.length > 0 ? found : undefined;
      data ??= found;
    });
    return messages ?? data ?? [];
  }

  private list<T>(role: ContentRole, read: (sent: unknown) => T[]): T[] {
    const nonEmpty = (items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);
    return this.first(role, (sent) => nonEmpty(read(sent.value()))) ?? [];
  }

  private text(role: ContentRole, read: (sent: unknown) => string | undefined = asText): string | undefined {
    return this.first(role, (sent) => read((sent.payload ?? sent.value)()) || undefined);
  }

  private first<T>(role: ContentRole, read: (sent: Sent) => T | undefined): T | undefined {
    for (const sent of sentValues(this.records, role, this.rules)) {
      const result = read(sent);
      if (result !== undefined) return result;
    }
    return undefined;
  }
}
