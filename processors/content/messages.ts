import type { Message, MessagePart } from '../../model/content.js';
import { knownParts, readParts, textParts, toolCall, toolResult } from './parts.js';
import { asList, asText, at, decoded, firstOf, isObject, type Json } from './values.js';

export type Speaker = 'system' | 'user' | 'assistant';

/** The role of a structure that holds no messages, such as a graph's state. It is shown, and is nobody's words. */
export const DATA_ROLE = 'data';

const ROLES = new Map(
  Object.entries({
    system: ['system', 'developer'],
    user: ['user', 'human'],
    assistant: ['assistant', 'ai', 'model', 'bot', 'chatbot', 'agent', 'tool-call'],
    tool: ['tool', 'function', 'tool-response'],
  }).flatMap(([role, words]) => words.map((word) => [word, role])),
);

/** The members of a request, a response or a function's arguments that can hold the words, best first. */
const ENVELOPES: Record<Speaker, string[]> = {
  system: ['parts', 'content', 'text'],
  user: [
    ...['messages', 'contents', 'message', 'prompt', 'input', 'inputs', 'task', 'question', 'query', 'query_str'],
    ...[
      'user_input',
      'user_message',
      'user_msg',
      'new_message',
      'request',
      'goal',
      'content',
      'text',
      'args',
      'kwargs',
    ],
  ],
  assistant: [
    ...['final_output', 'final_answer', 'raw', 'choices', 'candidates', 'generations', 'replies', 'message', 'output'],
    ...['outputs', 'answer', 'response', 'result', 'content', 'text', 'completion', 'messages', 'update'],
  ],
};
const SYSTEM_MEMBERS = ['system', 'instructions', 'system_instruction', 'systemInstruction', 'system_prompt'];
const CONTENT_MEMBERS = ['parts', 'contents', 'content', 'blocks', '_content', 'text'];
const TRANSCRIPT_TURN = /^(system|developer|user|human|assistant|ai|tool): /gim;
const MOST_WRAPPINGS = 8;

/** Reads whatever a runtime sent as messages. Text with no role of its own is the speaker's. */
export function readMessages(sent: unknown, speaker: Speaker): Message[] {
  const value = decoded(sent);
  const messages = findMessages(value, speaker, 0);
  if (messages) return messages.filter(({ parts }) => parts.length > 0);
  const empty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return empty ? [] : [{ role: DATA_ROLE, parts: textParts(sent) }];
}

function findMessages(value: unknown, speaker: Speaker, depth: number): Message[] | undefined {
  if (typeof value === 'string' || typeof value === 'number') return fromText(String(value), speaker);
  if (depth > MOST_WRAPPINGS) return undefined;
  const message = readMessage(value);
  if (message) return [message];
  const parts = knownParts(value);
  if (parts) return [withRole(speaker, parts)];
  if (isObject(value)) return fromEnvelope(value, speaker, depth);

  const items = asList(value).map(decoded);
  const found = items.map((item) => findMessages(item, speaker, depth + 1));
  // A list of plain values from a model is its structured answer.
  const structured = speaker === 'assistant' && items.length > 1 && items.every((item) => typeof item !== 'object');
  return structured || found.every((each) => !each) ? undefined : found.flatMap((each) => each ?? []);
}

function fromEnvelope(envelope: Json, speaker: Speaker, depth: number): Message[] | undefined {
  for (const name of ENVELOPES[speaker]) {
    const member = envelope[name];
    // LangChain's generations repeat their message as `text`, and LlamaIndex keeps the provider's reply in `raw`.
    if (member === undefined || member === '' || (name === 'raw' && typeof member !== 'string')) continue;
    const messages = findMessages(unquoted(member), speaker, depth + 1);
    if (!messages?.length) continue;
    const system = speaker === 'user' && systemIn(envelope);
    return system ? [...readMessages(system, 'system'), ...messages] : messages;
  }
  return undefined;
}

/** A member can be JSON in its turn. It is taken apart only if it holds messages or parts. */
function unquoted(member: unknown): unknown {
  const inner = decoded(member);
  if (inner === member) return member;
  const [first] = asList(inner);
  return readMessage(first) || knownParts(inner) || at(first, 'messages') ? inner : member;
}

function systemIn(request: Json): unknown {
  return firstOf(request, SYSTEM_MEMBERS) ?? (isObject(request.config) && firstOf(request.config, SYSTEM_MEMBERS));
}

/** Some instrumentations join a whole conversation into lines of `role: text`. */
function fromText(text: string, speaker: Speaker): Message[] {
  const [before, ...turns] = speaker === 'user' && /^\w+: /.test(text) ? text.split(TRANSCRIPT_TURN) : [text];
  if (before !== '') return [{ role: speaker, parts: textParts(text) }];
  const messages: Message[] = [];
  for (let index = 0; index < turns.length; index += 2) {
    messages.push({ role: roleOf(turns[index]) ?? speaker, parts: textParts(turns[index + 1].trim()) });
  }
  return messages;
}

/** Takes `user`, `MessageRole.USER` and `HumanMessageChunk` alike. */
function roleOf(word: unknown): string | undefined {
  if (typeof word !== 'string') return undefined;
  return ROLES.get(word) ?? ROLES.get(word.toLowerCase().replace(/^\w+role\.|message(?:chunk)?$/g, ''));
}

function readMessage(sent: unknown): Message | undefined {
  if (Array.isArray(sent)) {
    const role = sent.length === 2 && typeof sent[1] === 'string' && roleOf(sent[0]);
    return role ? { role, parts: readParts(sent[1]) } : undefined;
  }
  if (!isObject(sent)) return undefined;
  // LangChain serialises a message as its class and `kwargs`, or as its type and `data`.
  const fields = [sent.lc && sent.kwargs, sent.type && sent.data].find(isObject) ?? sent;
  const content = firstOf(fields, CONTENT_MEMBERS);
  const stated = fields.role ?? fields._role;
  if (typeof stated === 'string') {
    const role = roleOf(stated) ?? (content === undefined ? undefined : stated);
    // OpenLLMetry writes "unknown" on completions.
    return role && role !== 'unknown' ? messageOf(role, fields, content) : undefined;
  }
  const role = roleOf(sent.type) ?? (sent.lc ? roleOf(asList(sent.id).at(-1)) : undefined);
  if (role && content !== undefined) return messageOf(role, fields, content);
  if (fields.tool_calls && !fields.messages) return messageOf('assistant', fields, content);
  return keyedByRole(sent);
}

/** `{"human": "…"}`, as Monocle writes it. */
function keyedByRole(sent: Json): Message | undefined {
  const names = Object.keys(sent);
  const role = names.length === 1 && !/^(?:model|agent|function)$/.test(names[0]) && roleOf(names[0]);
  const content = sent[names[0]];
  if (!role || (typeof content !== 'string' && !knownParts(content))) return undefined;
  return messageOf(role, {}, content);
}

function messageOf(role: string, fields: Json, content: unknown): Message {
  const parts = readParts(content);
  if (role === 'tool' && !parts.some(({ type }) => type === 'tool_result')) {
    return { role, parts: [toolResult(fields, content)] };
  }
  // OpenAI's models label what they say along the way.
  if (fields.phase === 'commentary') for (const part of parts) if (part.type === 'text') part.type = 'reasoning';
  const listed = decoded(fields.tool_calls ?? fields.function_call ?? at(fields, 'additional_kwargs', 'tool_calls'));
  const calls = parts.some(({ type }) => type === 'tool_call') ? [] : asList(listed).filter(isObject).map(toolCall);
  const reasoning = textParts(asText(fields.reasoning_content ?? fields.reasoning), 'reasoning');
  return withRole(role, [...reasoning, ...parts, ...calls]);
}

/** Several APIs hand tool results back in the user's name. */
function withRole(role: string, parts: MessagePart[]): Message {
  if (parts.length > 0 && parts.every(({ type }) => type === 'tool_result')) return { role: 'tool', parts };
  return { role: parts.some(({ type }) => type === 'tool_call') && role === 'user' ? 'assistant' : role, parts };
}
