// Tools, tool calls and documents, in the shapes that runtimes send them in.
import type { MessagePart, OfferedTool, RetrievedDocument } from '../../model/content.js';
import { knownParts, resultText } from './parts.js';
import { asList, asText, at, decoded, firstOf, isObject, type Json } from './values.js';

const TOOL_WRAPPERS = ['tool', 'json_schema', 'function', 'toolSpec', 'function_declarations', 'functionDeclarations'];
const SCHEMAS = ['parameters', 'input_schema', 'inputSchema', 'parameters_json_schema'];
const MOST_WRAPPINGS = 6;

export function readTools(sent: unknown, depth = 0): OfferedTool[] {
  if (depth > MOST_WRAPPINGS) return [];
  return asList(decoded(sent)).flatMap((item): OfferedTool[] => {
    const tool = decoded(item);
    if (typeof tool === 'string') return /^[\w.:/ -]{1,128}$/.test(tool) && asText(tool) ? [{ name: tool }] : [];
    if (!isObject(tool)) return [];
    const inner = typeof tool.name === 'string' ? undefined : firstOf(tool, TOOL_WRAPPERS);
    if (inner) return readTools(inner, depth + 1);
    // A provider's built-in tool has only a type.
    const name = tool.name ?? tool.type;
    if (typeof name !== 'string') return [];
    return [{ name, description: asText(tool.description), parameters: decoded(firstOf(tool, SCHEMAS)) }];
  });
}

/** The tools inside a provider's whole request. */
export function toolsInRequest(sent: unknown): OfferedTool[] {
  const request = decoded(sent);
  return readTools(at(request, 'tools') ?? at(request, 'config', 'tools') ?? at(request, 'toolConfig', 'tools'));
}

export function readDocuments(sent: unknown): RetrievedDocument[] {
  const value = decoded(sent);
  const items = asList(at(value, 'documents') ?? value);
  return items.map(decoded).map((item) => {
    if (!isObject(item)) return { text: asText(item) };
    const found = [item.document, item.node, item.kwargs].find(isObject) ?? item;
    const score = Number(found.score ?? item.score ?? at(found, 'metadata', 'score') ?? NaN);
    return {
      id: asText(found.id ?? found.id_),
      text: resultText(firstOf(found, ['text', 'content', 'page_content', 'pageContent'])),
      score: Number.isFinite(score) ? score : undefined,
      admitted: typeof found.admitted === 'boolean' ? found.admitted : undefined,
    };
  });
}

/** A tool's arguments, without what a tracing decorator puts around them. */
export function readArguments(sent: unknown): string | undefined {
  const part = onlyPart(sent);
  if (part?.type === 'tool_call') return part.arguments;
  const call = typeof sent === 'string' && /"(?:kwargs|input_str)"/.test(sent) ? decoded(sent) : sent;
  if (!isObject(call)) return asText(sent);
  if ('input_str' in call) return asText(call.inputs ?? call.input_str);
  if (!Array.isArray(call.args) || !isObject(call.kwargs)) return asText(sent);
  if (call.args.length === 0) return asText(call.kwargs);
  return asText(call.args.length === 1 && isEmpty(call.kwargs) ? call.args[0] : sent);
}

/** A tool's result, without the message or the text blocks that it was handed back in. */
export function readResult(sent: unknown): string | undefined {
  const part = onlyPart(sent);
  if (part?.type === 'tool_result') return part.result;
  const wrapped = typeof sent === 'string' && /^"|"(?:text|kwargs|tool_call_id)"/.test(sent) ? decoded(sent) : sent;
  const output = at(wrapped, 'kwargs') && !at(wrapped, 'lc') ? (at(wrapped, 'output') ?? wrapped) : wrapped;
  const message = [at(output, 'kwargs'), at(output, 'data'), output].find((each) => at(each, 'tool_call_id'));
  const result = message ? at(message, 'content') : output;
  const text = resultText(result);
  // Where nothing was taken off, the sender's own spacing and digits stay.
  return typeof result !== 'string' && result === wrapped && text === asText(wrapped) ? asText(sent) : text;
}

/** Strands sends a tool's arguments, and its result, each as a list of one message. */
function onlyPart(sent: unknown): MessagePart | undefined {
  if (typeof sent === 'string' && !sent.includes('"parts"')) return undefined;
  const messages = asList(decoded(sent));
  const parts = messages.length === 1 && at(messages[0], 'role') ? knownParts(at(messages[0], 'parts')) : undefined;
  return parts?.length === 1 ? parts[0] : undefined;
}

function isEmpty(object: Json): boolean {
  return Object.keys(object).length === 0;
}
