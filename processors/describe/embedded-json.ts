// Figures that runtimes put inside a JSON value. They are found in its bytes, so the messages beside them are never parsed.
import { findAttribute, type Attribute } from '../../model/attributes.js';
import { parseJson } from '../../model/json.js';
import type { Facts, Retrieval } from '../../model/facts.js';
import { firstOf, isObject, type Json } from '../content/values.js';
import { usableAmount } from './fact-readers.js';

const LONGEST_FIGURES = 8192;
const [OPEN, CLOSE] = [0x7b, 0x7d];

function bytesOf({ source, start, end }: Attribute): Buffer {
  return source.buffer.subarray(start, end);
}

/** A small attribute that is a JSON object. */
export function objectAttribute(attributes: Attribute[], name: string): Json | undefined {
  const attribute = findAttribute(attributes, name);
  const value = attribute && attribute.size <= LONGEST_FIGURES ? parseJson(attribute.text()) : undefined;
  return isObject(value) ? value : undefined;
}

/** What follows the last member with this name, at any depth. Inside a string its quotes are escaped, so text cannot match. */
function lastMember(attribute: Attribute | undefined, name: string): Buffer | undefined {
  const bytes = attribute && bytesOf(attribute);
  const at = bytes?.lastIndexOf(`"${name}":`) ?? -1;
  return at < 0 ? undefined : bytes?.subarray(at + name.length + 3, at + LONGEST_FIGURES);
}

export function objectMember(attribute: Attribute | undefined, name: string): unknown {
  const bytes = lastMember(attribute, name);
  if (!bytes || (bytes[0] !== OPEN && bytes[1] !== OPEN)) return undefined;
  for (let at = 0, depth = 0; at < bytes.length; at++) {
    if (bytes[at] === OPEN) depth++;
    else if (bytes[at] === CLOSE && --depth === 0) return parseJson(bytes.toString('utf8', 0, at + 1));
  }
  return undefined;
}

export function textMember(attribute: Attribute | undefined, name: string): string | undefined {
  return /^ ?"([^"\\]+)"/.exec(lastMember(attribute, name)?.toString('utf8', 0, 256) ?? '')?.[1];
}

/** The funnel of a JSON list of documents, each with a `score`. */
export function scoredDocuments(attribute: Attribute | undefined): Retrieval | undefined {
  if (!attribute) return undefined;
  const bytes = bytesOf(attribute);
  const scores: number[] = [];
  for (let at = 0; (at = bytes.indexOf('"score":', at) + 8) >= 8;) {
    scores.push(parseFloat(bytes.toString('latin1', at, at + 32)));
  }
  return scores.length > 0 || attribute.size === 2 ? funnelOf(scores.length, scores) : undefined;
}

export function funnelOf(found: number, scores: number[]): Retrieval {
  const top = scores.reduce((best, score) => (score > best ? score : best), -Infinity);
  return { candidates: found, admitted: found, topScore: Number.isFinite(top) ? top : undefined };
}

const DETAILS = [
  ...['prompt_tokens_details', 'input_tokens_details', 'input_token_details', 'cache_creation'],
  ...['completion_tokens_details', 'output_tokens_details', 'output_token_details'],
];

const USAGE_MEMBERS = Object.entries({
  inputTokens: [
    'input_tokens',
    'prompt_tokens',
    'inputTokens',
    'promptTokens',
    'prompt_token_count',
    'promptTokenCount',
    'input',
  ],
  outputTokens: [
    ...['output_tokens', 'completion_tokens', 'outputTokens', 'completionTokens', 'candidates_token_count'],
    ...['candidatesTokenCount', 'output'],
  ],
  totalTokens: ['total_tokens', 'totalTokens', 'total_token_count', 'totalTokenCount', 'total'],
  cacheReadTokens: [
    ...['cached_tokens', 'cache_read', 'cache_read_input_tokens', 'cacheReadInputTokens', 'input_cached_tokens'],
    ...['input_cache_read', 'cachedPromptTokens', 'cached_content_token_count', 'cachedContentTokenCount'],
    'cachedContentTokens',
  ],
  cacheWriteTokens: [
    ...['cache_creation_input_tokens', 'cacheCreationInputTokens', 'cacheWriteInputTokens', 'input_cache_creation'],
    'cache_creation',
  ],
  cacheWriteHourTokens: ['ephemeral_1h_input_tokens'],
  reasoningTokens: [
    ...['reasoning_tokens', 'reasoningTokens', 'reasoning', 'output_reasoning_tokens', 'output_reasoning'],
    ...['thoughts_token_count', 'thoughtsTokenCount', 'thoughtsTokens'],
  ],
  costUsd: ['total_cost', 'cost'],
}) as ['inputTokens' | 'costUsd', string[]][];

/** Fills in the figures that are still unknown from a provider's usage object, whoever the provider is. */
export function readUsage(facts: Facts, usage: unknown): void {
  if (!isObject(usage)) return;
  const members = { ...usage };
  for (const name of DETAILS) if (isObject(usage[name])) Object.assign(members, { [name]: undefined }, usage[name]);
  for (const [fact, names] of USAGE_MEMBERS) {
    const value = firstOf(members, names);
    const amount = typeof value === 'number' || typeof value === 'string' ? usableAmount(Number(value)) : undefined;
    facts[fact] ??= fact === 'costUsd' ? amount : amount && Math.round(amount);
  }
}
