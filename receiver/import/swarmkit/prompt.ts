import { unquoted } from '../values.js';
import type { PromptRow } from './rows.js';

const SECTION = /(?:^|\n\n)\[(system|user|assistant|tool)\]\n/;
const OFFERED_TOOLS = /\n\n\[tools\] ([^\n]*)$/;
const TOOL_USE = /^<tool_use (\S+) (.*)>$/;

/** A row of `prompts.sqlite`, taken apart. SwarmKit escapes nothing, so text that imitates a heading is read as one. */
export interface Prompt {
  row: PromptRow;
  system?: string;
  messages: { role: string; text: string }[];
  tools?: string[];
  answer?: string;
  toolUses: { name: string; arguments: unknown }[];
  /** A gate's judge, the rewrite that a gate asked for, or anything else. */
  purpose: 'judge' | 'revision' | 'work';
}

export function readPrompt(row: PromptRow): Prompt {
  const text = row.prompt ?? '';
  const offered = OFFERED_TOOLS.exec(text);
  const [lead, ...sections] = text.slice(0, offered?.index).split(SECTION);
  const messages = lead ? [{ role: 'user', text: lead }] : [];
  for (let at = 0; at < sections.length; at += 2) messages.push({ role: sections[at], text: sections[at + 1] });
  const system = messages[0]?.role === 'system' ? messages.shift()?.text : undefined;

  const toolUses: Prompt['toolUses'] = [];
  const lines = (row.response ?? '').split('\n').filter((line) => {
    const [, name, input] = TOOL_USE.exec(line) ?? [];
    return !name || !toolUses.push({ name, arguments: unquoted(input) });
  });
  const judges = /^Trigger: \w+\nAgent: /.test(messages[0]?.text ?? '');
  const revises = system?.startsWith('You are revising your previous output');
  return {
    row,
    system,
    messages,
    tools: offered?.[1].split(', '),
    answer: lines.join('\n') || undefined,
    toolUses,
    purpose: judges ? 'judge' : revises ? 'revision' : 'work',
  };
}

/** Its text, in the OTel GenAI form of messages. */
export function contentOf({ system, messages, tools, answer, toolUses }: Prompt): Record<string, unknown> {
  const parts = [
    ...(answer ? [{ type: 'text', content: answer }] : []),
    ...toolUses.map((use) => ({ type: 'tool_call', ...use })),
  ];
  return {
    system,
    tools,
    input: messages.map(({ role, text }) => ({ role, parts: [{ type: 'text', content: text }] })),
    output: [{ role: 'assistant', parts }],
  };
}
