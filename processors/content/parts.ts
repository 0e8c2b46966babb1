// The parts of a message, told apart by their shape: OTel's, OpenAI's, Anthropic's, Bedrock's, Gemini's and the frameworks' own.
import type { MessagePart } from '../../model/content.js';
import { asList, asText, at, decoded, firstOf, isObject, type Json } from './values.js';

const TEXT_TYPE = /^(?:(?:input_|output_|summary_)?text|refusal)$/;
const REASONING_TYPE = /reasoning|thinking/;
const RESULT_TYPE = /(?:tool|function)[_-](?:call_)?(?:response|result|output|return)$/;
const CALL_TYPE = /(?:tool|function)[_-](?:call|use)$|^function$/;
const MEDIA_TYPE = /image|audio|video|file|document|^(?:blob|uri|binary|media)$/;

/** Where a part has no `type`, the one member that it has says what it is. */
const CALL_MEMBERS = ['toolUse', 'function_call', 'functionCall', 'toolRequest', 'tool_call', 'function'];
const RESULT_MEMBERS = ['toolResult', 'function_response', 'functionResponse', 'toolResponse', 'tool_call_result'];
const MEDIA_MEMBERS = ['inline_data', 'inlineData', 'file_data', 'fileData', 'image', 'document', 'video', 'media'];

const IDS = ['call_id', 'tool_call_id', 'toolCallId', 'tool_use_id', 'toolUseId', 'id', 'ref'];
const NAMES = ['name', 'toolName', 'tool_name', 'tool.name'];
const ARGUMENTS = ['arguments', 'args', 'input', 'tool.args', 'tool_kwargs', 'server_tool_call'];
const RESULTS = ['response', 'result', 'output', 'content', 'server_tool_call_response'];
/** Some open models write their reasoning at the start of their text. */
const INLINE_REASONING = /^\s*<(think|thinking|reasoning)>(.*?)(?:<\/\1>\s*|$)/s;

/** A message's content: text, a part, a list of parts, or such a list as JSON. */
export function readParts(content: unknown): MessagePart[] {
  if (typeof content !== 'string') return asList(content).flatMap((item) => readPart(item) ?? unknownPart(item));
  return (/^\[\s*\{/.test(content) && knownParts(decoded(content))) || textParts(content);
}

/** It is shown as it was sent, unless a length limit left nothing of it. */
function unknownPart(item: unknown): MessagePart[] {
  return isObject(item) && Object.keys(item).every((name) => name === 'type') ? [] : textParts(item);
}

/** Undefined unless every item is a part: a model's structured answer is a list or a map too. */
export function knownParts(value: unknown): MessagePart[] | undefined {
  const parts = asList(value).map(readPart);
  return parts.length > 0 && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function textParts(value: unknown, type: 'text' | 'reasoning' = 'text'): MessagePart[] {
  const text = asText(value);
  if (!text) return [];
  const inline = type === 'text' && INLINE_REASONING.exec(text);
  if (!inline) return [{ type, text }];
  const rest = text.slice(inline[0].length);
  return [{ type: 'reasoning', text: inline[2].trim() }, ...(rest ? [{ type, text: rest }] : [])];
}

export function toolCall(sent: Json): MessagePart {
  const outer = isObject(sent.tool_call) ? sent.tool_call : sent;
  const call = isObject(outer.function) ? outer.function : outer;
  const name = asText(firstOf(call, NAMES)) ?? '';
  return { type: 'tool_call', id: asText(firstOf(outer, IDS)), name, arguments: asText(firstOf(call, ARGUMENTS)) };
}

export function toolResult(sent: Json, result: unknown = firstOf(sent, RESULTS)): MessagePart {
  const [id, name] = [asText(firstOf(sent, IDS)), asText(firstOf(sent, NAMES))];
  return { type: 'tool_result', id, name, result: resultText(result) ?? '' };
}

/** A tool's result without the text blocks that providers and MCP wrap it in. */
export function resultText(result: unknown): string | undefined {
  const blocks = at(result, 'isError') === undefined ? result : at(result, 'content');
  const texts = Array.isArray(blocks) ? blocks.map((block) => (isTextBlock(block) ? block.text : undefined)) : [];
  if (texts.length > 0 && !texts.includes(undefined)) return texts.join('\n');
  return asText(isObject(result) && 'type' in result && 'value' in result ? result.value : result);
}

function isTextBlock(block: unknown): block is { text: string; thought?: unknown } {
  if (!isObject(block) || typeof block.text !== 'string') return false;
  return (
    block.type === 'text' || Object.keys(block).every((name) => /^(?:text|thought|block_type|metadata)/.test(name))
  );
}

function readPart(sent: unknown): MessagePart[] | undefined {
  if (!isObject(sent)) return undefined;
  const part = isObject(sent.message_content) ? sent.message_content : sent;
  const type = part.type ?? part.block_type ?? part.part_kind;
  return (typeof type === 'string' ? typedPart(part, type) : undefined) ?? untypedPart(part);
}

function typedPart(part: Json, type: string): MessagePart[] | undefined {
  if (TEXT_TYPE.test(type)) return textParts(firstOf(part, ['content', 'text', 'refusal']));
  if (REASONING_TYPE.test(type)) {
    const thought = firstOf(part, ['content', 'text', 'thinking', 'reasoning', 'summary']);
    return asList(thought).flatMap((item) => textParts(at(item, 'text') ?? item, 'reasoning'));
  }
  if (RESULT_TYPE.test(type)) return [toolResult(part)];
  if (CALL_TYPE.test(type)) return [toolCall(part)];
  if (MEDIA_TYPE.test(type)) return [media(part, type)];
  return type === 'step-start' ? [] : undefined;
}

function untypedPart(part: Json): MessagePart[] | undefined {
  if (isTextBlock(part)) return textParts(part.text, part.thought === true ? 'reasoning' : 'text');
  const call = firstOf(part, CALL_MEMBERS);
  if (isObject(call)) return [toolCall(call === part.function ? part : call)];
  if ('tool.name' in part || 'toolName' in part) return [toolCall(part)];
  const result = firstOf(part, RESULT_MEMBERS);
  if (isObject(result)) return [toolResult(result)];
  if (isObject(part.reasoningContent))
    return textParts(at(part, 'reasoningContent', 'reasoningText', 'text'), 'reasoning');
  const member = MEDIA_MEMBERS.find((name) => isObject(part[name]));
  if (member) return [media(part[member] as Json, member)];
  // Gemini's Python client writes every member of a part, most of them null.
  return typeof part.text === 'string' && 'function_call' in part ? textParts(part.text) : undefined;
}

function media(part: Json, kind: string): MessagePart {
  const named = firstOf(part, ['mime_type', 'mimeType', 'mediaType', 'media_type', 'modality']);
  return { type: 'media', description: asText(named ?? at(part, 'source', 'media_type')) ?? kind };
}
