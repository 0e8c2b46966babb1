import { parseJson, type Attribute } from '../../model/attributes.js';
import {
  textOf,
  type Content,
  type ContentRole,
  type Message,
  type OfferedTool,
  type RetrievedDocument,
} from '../../model/content.js';
import type { TraceRecord } from '../../model/record.js';
import type { KeyRules } from '../dialects/key-rules.js';
import { asText, isObject, readMessages } from './messages.js';

/** Reads the text of a step's records. Each part is parsed only when it is asked for. */
export class StepContent implements Content {
  private readonly records: TraceRecord[];
  private readonly rules: KeyRules;

  constructor(records: TraceRecord[], rules: KeyRules) {
    this.records = records;
    this.rules = rules;
  }

  get goal(): string | undefined {
    return this.text('goal') ?? lastText(this.inputMessages, 'user');
  }

  get answer(): string | undefined {
    return this.text('answer') ?? lastText(this.outputMessages, 'assistant');
  }

  get system(): string | undefined {
    return lastText(this.messages('system', 'system'), 'system') ?? lastText(this.inputMessages, 'system');
  }

  get template(): string | undefined {
    return this.text('template');
  }

  get tools(): OfferedTool[] {
    return this.list('tools').flatMap((tool) => {
      const name = isObject(tool) ? tool.name : tool;
      if (typeof name !== 'string') return [];
      return [isObject(tool) ? { name, description: asText(tool.description), parameters: tool.parameters } : { name }];
    });
  }

  get inputMessages(): Message[] {
    return this.messages('input', 'user');
  }

  get outputMessages(): Message[] {
    return this.messages('output', 'assistant');
  }

  get arguments(): string | undefined {
    return this.text('input');
  }

  get result(): string | undefined {
    return this.text('output');
  }

  get documents(): RetrievedDocument[] {
    return this.list('documents')
      .filter(isObject)
      .map((found) => ({
        id: asText(found.id),
        text: asText(found.text ?? found.content),
        score: typeof found.score === 'number' ? found.score : undefined,
        admitted: typeof found.admitted === 'boolean' ? found.admitted : undefined,
      }));
  }

  get matched(): string | undefined {
    return this.text('matched');
  }

  get rewritten(): string | undefined {
    return this.text('rewritten');
  }

  private messages(role: ContentRole, speaker: string): Message[] {
    const text = this.text(role);
    return text === undefined ? [] : readMessages(/^\s*[[{]/.test(text) ? (parseJson(text) ?? text) : text, speaker);
  }

  private list(role: ContentRole): unknown[] {
    const value = parseJson(this.text(role) ?? '[]');
    return Array.isArray(value) ? value : [];
  }

  /** The value of the most trusted key with this role. */
  private text(role: ContentRole): string | undefined {
    let best: Attribute | undefined;
    let bestRank = Infinity;
    for (const record of this.records) {
      for (const { attributes } of [record, ...record.events]) {
        for (const attribute of attributes) {
          const rule = this.rules.of(attribute.key).content;
          if (rule?.role === role && rule.rank < bestRank) [best, bestRank] = [attribute, rule.rank];
        }
      }
    }
    return best?.text() || undefined;
  }
}

function lastText(messages: Message[], role: string): string | undefined {
  const last = messages.findLast((message) => message.role === role && textOf(message).trim());
  return last && textOf(last);
}
