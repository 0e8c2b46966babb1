import type { Message, MessagePart } from '../../model/content.js';

type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asText(value: unknown): string | undefined {
  return value === undefined || value === null ? undefined : typeof value === 'string' ? value : JSON.stringify(value);
}

/** Reads messages by their shape. Anything else becomes one message with `role`. */
export function readMessages(value: unknown, role: string): Message[] {
  const items = Array.isArray(value) ? value : [value];
  if (items.every((item) => isObject(item) && typeof item.role === 'string')) {
    return (items as Json[]).map((item) => ({
      role: item.role as string,
      parts: readParts(item.parts ?? item.content),
    }));
  }
  return [{ role, parts: readParts(value) }];
}

function readParts(value: unknown): MessagePart[] {
  if (value === undefined || value === null) return [];
  return (Array.isArray(value) ? value : [value]).map(readPart);
}

function readPart(part: unknown): MessagePart {
  if (!isObject(part) || typeof part.type !== 'string') return { type: 'text', text: asText(part) ?? '' };
  const id = asText(part.id);
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return { type: part.type, text: asText(part.content ?? part.text) ?? '' };
    case 'tool_call':
      return { type: 'tool_call', id, name: asText(part.name) ?? '', arguments: asText(part.arguments) };
    case 'tool_call_response':
      return { type: 'tool_result', id, name: asText(part.name), result: asText(part.response ?? part.result) ?? '' };
    default:
      return { type: 'media', description: asText(part.mime_type ?? part.modality) ?? part.type };
  }
}
