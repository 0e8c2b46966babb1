import { numberAttribute, textAttribute } from '../../model/attributes.js';
import type { TraceRecord } from '../../model/record.js';
import { noteFailure, noteToolDecision, placeInTurn } from './coding-agent.js';
import type { Dialect } from './dialect.js';

/** The Codex CLI. With tracing on, span events repeat these log records without their content, and are not read. */
export const codex: Dialect = {
  name: 'codex',
  names: /^codex\./,
  prefixes: ['conversation.id'],
  confirm: (record) => record.signal === 'log' && eventName(record).startsWith('codex.'),
  own: {
    facts: {
      sessionId: ['conversation.id'],
      turnId: ['turn.id'],
      userId: ['user.account_id', 'user.email'],
      version: ['app.version'],
      origin: ['originator'],
      model: ['model'],
      inputTokens: ['input_token_count'],
      outputTokens: ['output_token_count'],
      cacheReadTokens: ['cached_token_count'],
      reasoningTokens: ['reasoning_token_count'],
      elapsedMs: ['duration_ms'],
      tool: ['tool_name'],
      toolCallId: ['call_id'],
    },
    content: { input: ['prompt', 'arguments'], output: ['output'] },
  },
  refine(record) {
    const { facts } = record;
    const name = eventName(record);
    if (name === 'codex.user_prompt') {
      facts.kind = 'agent';
      facts.agent ??= 'codex';
    } else if (name === 'codex.tool_decision') {
      noteToolDecision(record);
    } else if (name === 'codex.tool_result') {
      facts.kind = 'tool';
      noteFailure(record, 'tool_error');
    } else if (facts.inputTokens !== undefined || failedRequest(record, name)) {
      facts.kind = 'model';
    }
    // The rest, above all a record for each chunk of a stream, stay events.
    if (facts.kind !== 'other') placeInTurn(record);
  },
};

/** Rust's bridge fills the record's own name with the line of source that logged it. */
function eventName({ attributes, name }: TraceRecord): string {
  return textAttribute(attributes, 'event.name') ?? name;
}

/** A request that succeeds is told again, with its tokens, when its stream completes. */
function failedRequest({ facts, attributes }: TraceRecord, name: string): boolean {
  if (name !== 'codex.api_request') return false;
  const status = numberAttribute(attributes, 'http.response.status_code') ?? 0;
  const message = textAttribute(attributes, 'error.message');
  if (status < 400 && message === undefined) return false;
  facts.errorType ??= status >= 400 ? String(status) : 'api_error';
  facts.outcomeReason ??= message;
  return true;
}
