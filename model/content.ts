/**
 * What a text attribute is for. All of these are stored apart from the numbers, and expire first.
 * - `goal`, `answer`: stated outright, as plain text. They win over anything read from messages.
 * - `input`, `output`: messages or plain text; for a tool, its arguments and result; for a retrieval, `input` is the query.
 * - `system`, `template`: the resolved system prompt, and the template that it came from.
 * - `tools`: the tools on offer, as definitions or names.
 * - `reasoning`, `toolCalls`: those parts of a reply, where they are sent apart from its text.
 * - `documents`: what a retrieval found, as a list of `RetrievedDocument`.
 * - `matched`, `rewritten`: what a guardrail caught, and what it let through instead.
 * - `payload`: any other text, such as a provider's raw request.
 */
export const CONTENT_ROLES = [
  'goal',
  'answer',
  'input',
  'output',
  'system',
  'template',
  'tools',
  'reasoning',
  'toolCalls',
  'documents',
  'matched',
  'rewritten',
  'payload',
] as const;
export type ContentRole = (typeof CONTENT_ROLES)[number];

export type MessagePart =
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'tool_call'; id?: string; name: string; arguments?: string }
  | { type: 'tool_result'; id?: string; name?: string; result: string }
  /** An image, a file or anything else that is not text. Its bytes are never included. */
  | { type: 'media'; description: string };

export interface Message {
  /** `system`, `user`, `assistant` or `tool`; `data` for a structure that holds no messages; or the sender's own word. */
  role: string;
  parts: MessagePart[];
}

export interface OfferedTool {
  name: string;
  description?: string;
  parameters?: unknown;
}

export interface RetrievedDocument {
  id?: string;
  text?: string;
  score?: number;
  /** False for a candidate that was turned down. */
  admitted?: boolean;
}

/** The text of one step, in every dialect's common terms. Placeholders such as `<REDACTED>` count as absent. */
export interface Content {
  /** What this step was asked: the stated goal, else the last user message. */
  readonly goal?: string;
  /** What it answered, without reasoning or tool calls. */
  readonly answer?: string;
  readonly system?: string;
  readonly template?: string;
  readonly tools: OfferedTool[];
  readonly inputMessages: Message[];
  readonly outputMessages: Message[];
  /** A tool's arguments, a retrieval's query, or the record that a memory step wrote, as sent. */
  readonly arguments?: string;
  readonly result?: string;
  readonly documents: RetrievedDocument[];
  readonly matched?: string;
  readonly rewritten?: string;
}

export function textOf(message: Message): string {
  return message.parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}
