import { findAttribute, textAttribute } from '../../model/attributes.js';
import { Facts } from '../../model/facts.js';
import type { Kind } from '../../model/vocabulary.js';
import { objectMember, readUsage, textMember } from '../describe/embedded-json.js';
import type { Dialect } from './dialect.js';
import { guardrailDecision } from './otel-genai.js';
import { splitEvents } from './pydantic-ai.js';

/** Logfire's own integrations tell a span's kind only by its message. */
const TEMPLATES: [start: string, kind: Kind][] = [
  ['OpenAI Agents trace', 'run'],
  ['Agent run', 'agent'],
  ['Function', 'tool'],
  ['Guardrail', 'guardrail'],
  ['Responses API', 'model'],
  ['Chat completion', 'model'],
  ['Chat Completion', 'model'],
  ['Message with', 'model'],
  ['Embedding Creation', 'embedding'],
];

export const logfire: Dialect = {
  name: 'logfire',
  shared: true,
  scope: /^logfire\.(?:openai|anthropic)/,
  prefixes: ['logfire.span_type'],
  own: {
    content: {
      input: ['events', 'raw_input', 'request_data', 'input'],
      output: ['events', 'response_data', 'output', 'response'],
    },
  },
  unwrap: { events: splitEvents },
  refine(record) {
    const { facts, attributes, emitter } = record;
    // A copy that is sent when a span starts. The real one follows, with another id.
    if (textAttribute(attributes, 'logfire.span_type') === 'pending_span') {
      Object.assign(facts, new Facts(), { source: facts.source, usageScope: 'ignored' });
      return;
    }
    if (!emitter.scopeName.startsWith('logfire.')) return;
    const template = textAttribute(attributes, 'logfire.msg_template') ?? record.name;
    if (facts.kind === 'other') facts.kind = TEMPLATES.find(([start]) => template.startsWith(start))?.[1] ?? 'other';
    const name = textAttribute(attributes, 'name');
    if (facts.kind === 'run') facts.runName ??= name;
    else if (facts.kind === 'agent') facts.agent ??= name;
    else if (facts.kind === 'tool') facts.tool ??= name;
    else if (facts.kind === 'guardrail') facts.decisions ??= [guardrailDecision(record)];
    else if (facts.kind !== 'other') {
      facts.model ??= textMember(findAttribute(attributes, 'request_data'), 'model');
      readUsage(facts, objectMember(findAttribute(attributes, 'response_data'), 'usage'));
    }
  },
};
