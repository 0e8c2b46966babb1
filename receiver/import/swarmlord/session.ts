import { isObject } from '../../../model/json.js';
import { isOneOf, type Outcome } from '../../../model/vocabulary.js';
import { errorText, info as infoShape, part as partShape, type Entry, type Info, type Part } from './shapes.js';

export interface SeenPart extends Part {
  /** When the stream first and last told of it. */
  firstMs?: number;
  lastMs?: number;
  streamed?: string;
}

export interface Message {
  info: Info;
  parts: Map<string, SeenPart>;
  firstMs?: number;
  lastMs?: number;
}

/** One user message, and the replies to it. */
export interface Exchange {
  id: string;
  line: number;
  user?: Message;
  replies: Message[];
  outcome?: Outcome;
  reason?: string;
  lastMs?: number;
}

const ENDINGS = ['completed', 'error', 'cancelled'] as const;
const PART_OF_EVENT = /^(tool|text|reasoning)-|^(step-start|step-finish|retry)$/;

/** A session's messages, put together from whole messages or from a stream of their pieces. */
export class Session {
  readonly exchanges: Exchange[] = [];
  readonly changed = new Set<Exchange>();
  private readonly messages = new Map<string, { message: Message; exchange: Exchange }>();
  private readonly seen = new Set<string>();

  /** Says whether it knew what to do with the entry. */
  read(entry: Entry, line: number): boolean {
    const { type = '', seq = entry.id } = entry;
    // Replays of a stream overlap.
    if (type && seq !== undefined && this.seen.size === this.seen.add(`${type} ${seq}`).size) return true;
    const timeMs = entry.timestamp ?? entry.ts;
    const wrapped = isObject(entry.message) ? entry.message : undefined;
    const info = entry.info ?? (wrapped && infoShape.parse(wrapped.info ?? wrapped));
    if (info) {
      const message = this.message(info.id, line, timeMs, info);
      const parts = entry.parts ?? partShape.array().optional().parse(wrapped?.parts) ?? [];
      for (const [index, part] of parts.entries()) merge(message, part.id ?? `${index}`, part, timeMs);
      const text = wrapped?.text ?? wrapped?.content;
      if (typeof text === 'string') merge(message, 'text', { type: 'text', text }, timeMs);
      return true;
    }
    return entry.part || PART_OF_EVENT.test(type) ? this.readPart(entry, line, timeMs) : this.readStatus(entry, timeMs);
  }

  private readPart(entry: Entry, line: number, timeMs?: number): boolean {
    const { type = '', delta, text, reason, cost, tokens } = entry;
    const [, family, whole] = PART_OF_EVENT.exec(type) ?? [];
    const part: Part = { type: family ?? whole, ...(entry.part ?? { text, reason, cost, tokens }) };
    if (!part.type) return false;
    if (type === 'tool-complete' || type === 'tool-error')
      part.status ??= type === 'tool-error' ? 'error' : 'completed';
    const exchange = this.exchanges.at(-1);
    const messageId =
      part.messageId ?? entry.messageId ?? exchange?.replies.at(-1)?.info.id ?? `reply to ${exchange?.id}`;
    const message = this.message(messageId, line, timeMs);
    const [lastKey, last] = [...message.parts].at(-1) ?? [];
    const isDelta = type.endsWith('-delta');
    const continues = last?.type === part.type && (isDelta || last.streamed !== undefined);
    const key = part.id ?? entry.partId ?? part.callId ?? (continues ? lastKey! : `${message.parts.size}`);
    // Deltas are kept apart from any full copy of the text, so that the two are never joined.
    const piece = isDelta ? (delta ?? part.text ?? text ?? '') : undefined;
    const merged = merge(message, key, isDelta ? { ...part, text: undefined } : part, timeMs);
    if (piece !== undefined) merged.streamed = (merged.streamed ?? '') + piece;
    return true;
  }

  /** `idle` is no proof of success, so only an ending is believed. */
  private readStatus({ type, outcome, status, reason, error, message }: Entry, timeMs?: number): boolean {
    const ending = [outcome, isObject(status) ? status.type : status, type].find((word) => isOneOf(ENDINGS, word));
    const exchange = this.exchanges.at(-1);
    if (ending && exchange) {
      Object.assign(exchange, { outcome: ending, reason: reason ?? errorText(error ?? message) ?? exchange.reason });
      exchange.lastMs = timeMs ?? exchange.lastMs;
      this.changed.add(exchange);
    }
    return ending !== undefined || status !== undefined;
  }

  private message(id: string, line: number, timeMs?: number, info?: Info): Message {
    let found = this.messages.get(id);
    if (!found) {
      const { role = 'assistant', parentId } = info ?? {};
      const isUser = role === 'user';
      const message: Message = { info: { id, role }, parts: new Map(), firstMs: timeMs };
      let exchange = isUser ? undefined : (this.messages.get(parentId ?? '')?.exchange ?? this.exchanges.at(-1));
      if (!exchange || (parentId && !this.messages.has(parentId) && exchange.id !== parentId)) {
        exchange = { id: isUser ? id : (parentId ?? id), line, replies: [] };
        this.exchanges.push(exchange);
      }
      if (isUser) exchange.user = message;
      else exchange.replies.push(message);
      this.messages.set(id, (found = { message, exchange }));
    }
    found.message.info = { ...found.message.info, ...defined(info) };
    found.message.lastMs = timeMs ?? found.message.lastMs;
    this.changed.add(found.exchange);
    return found.message;
  }
}

/** A tool's state may lie in the part or under `state`. It is kept in the part. */
function merge(message: Message, key: string, { state, ...part }: Part, timeMs?: number): SeenPart {
  const before = message.parts.get(key);
  const time = { ...before?.time, ...defined(part.time), ...defined(state?.time) };
  const merged = { firstMs: timeMs, ...before, ...defined(part), ...defined(state), time, id: key };
  message.parts.set(key, Object.assign(merged, { lastMs: timeMs ?? before?.lastMs }));
  return merged;
}

function defined<T extends object>(object: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(object ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
