// Which of a step's messages are what it was asked, and what it answered.
import { textOf, type Message } from '../../model/content.js';
import { asText, decoded, firstOf, isObject } from './values.js';

/** Frameworks that want an answer in a fixed form have the model call one of these. */
export const FINAL_ANSWER_TOOL = /^final_?(?:answer|output|result)/i;

/** How Python prints an object: `Event(result=…`, Pydantic's `id='7' source=…`, or `<a.B object at 0x…>`. */
const PRINTED_OBJECT = /^(?:[A-Z]\w*\(\w+=|\w+=(?:'[^']*'|None) \w+=|<[\w.]+ object at 0x)/;

/** A framework's own span may hold such a print, often cut short, where the model call inside it has the words. */
export function unlessPrinted(text: string | undefined): string | undefined {
  return text !== undefined && PRINTED_OBJECT.test(text) ? undefined : text;
}

/** The input repeats the whole history, so the request is the user's last message. */
export function requestIn(messages: Message[]): string | undefined {
  const last = messages.findLast((message) => message.role === 'user' && textOf(message).trim());
  return last && textOf(last);
}

/** What the assistant said last. Words that lead up to a tool call are progress, and no answer. */
export function answerIn(messages: Message[], endsInToolCall: boolean): string | undefined {
  const last = messages.findLast(({ role }) => role === 'assistant' || role === 'user');
  if (last?.role !== 'assistant') return undefined;
  const call = last.parts.findLast((part) => part.type === 'tool_call');
  if (call && FINAL_ANSWER_TOOL.test(call.name)) return finalAnswer(call.arguments);
  const resultAt = last.parts.findLastIndex(({ type }) => type === 'tool_result');
  if (endsInToolCall || (call && last.parts.indexOf(call) > resultAt)) return undefined;
  const text = textOf({ ...last, parts: last.parts.slice(resultAt + 1) });
  return text.trim() ? text : undefined;
}

export function finalAnswer(toolArguments: string | undefined): string | undefined {
  const value = decoded(toolArguments);
  if (!isObject(value)) return toolArguments;
  const { length } = Object.keys(value);
  if (length === 0) return undefined;
  return (length === 1 && asText(firstOf(value, ['answer', 'response', 'output', 'result']))) || toolArguments;
}
