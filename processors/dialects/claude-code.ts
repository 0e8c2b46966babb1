import { findAttribute, flagAttribute, numberAttribute, textAttribute } from '../../model/attributes.js';
import { serviceOf, type TraceRecord } from '../../model/record.js';
import { textMember } from '../describe/embedded-json.js';
import { addCacheToInput, costFromParts } from '../usage.js';
import { noteFailure, noteToolDecision, placeInTurn } from './coding-agent.js';
import type { Dialect } from './dialect.js';

const PREFIX = 'claude_code.';

function openTurn({ facts }: TraceRecord): void {
  facts.kind = 'agent';
  facts.agent ??= 'claude-code';
}

function modelCall(record: TraceRecord): void {
  const { facts, attributes } = record;
  facts.kind = 'model';
  facts.provider ??= 'anthropic';
  addCacheToInput(facts);
  costFromParts(facts, (numberAttribute(attributes, 'cost_usd_micros') ?? 0) / 1e6, 0);
  noteFailure(record, 'api_error');
  // The one id that a call's span and its log record share.
  facts.joinId = facts.responseId;
}

function toolCall(record: TraceRecord): void {
  record.facts.kind = 'tool';
  noteFailure(record, 'tool_error');
}

/** Log records and spans, by their names without the prefix. */
const RECORDS = new Map<string, (record: TraceRecord) => void>(
  Object.entries({
    user_prompt: openTurn,
    interaction: openTurn,
    api_request: modelCall,
    llm_request: modelCall,
    api_error(record: TraceRecord): void {
      record.facts.errorType ??= textAttribute(record.attributes, 'status_code') ?? 'api_error';
      record.facts.outcomeReason ??= textAttribute(record.attributes, 'error');
      modelCall(record);
    },
    api_refusal({ facts, attributes }: TraceRecord): void {
      const reason = textAttribute(attributes, 'category');
      facts.decisions ??= [{ kind: 'guardrail', verdict: 'deny', policy: 'refusal', decidedBy: facts.model, reason }];
      if (flagAttribute(attributes, 'server_fallback_hop')) facts.incidents ??= [{ type: 'fallback', rule: 'refusal' }];
    },
    assistant_response(): void {},
    tool_decision: noteToolDecision,
    'tool.blocked_on_user': noteToolDecision,
    tool_result: toolCall,
    tool: toolCall,
    'tool.execution': toolCall,
  }),
);

export const claudeCode: Dialect = {
  name: 'claude-code',
  scope: /claude_code/,
  names:
    /^(?:claude_code\.|(?:user_prompt|assistant_response|api_(?:request|error|refusal)|tool_(?:decision|result))$)/,
  // Its events' bare names could be any program's.
  confirm: ({ name, body, emitter, attributes }) =>
    name.startsWith(PREFIX) ||
    emitter.scopeName.includes('claude_code') ||
    Boolean(body?.text().startsWith(PREFIX) || findAttribute(attributes, 'prompt.id')) ||
    serviceOf(emitter).startsWith('claude'),
  own: {
    facts: {
      turnId: ['prompt.id'],
      tenantId: ['organization.id'],
      version: ['app.version'],
      origin: ['app.entrypoint'],
      model: ['model'],
      responseId: ['request_id'],
      finishReason: ['stop_reason'],
      inputTokens: ['input_tokens'],
      outputTokens: ['output_tokens'],
      cacheReadTokens: ['cache_read_tokens'],
      cacheWriteTokens: ['cache_creation_tokens'],
      costUsd: ['cost_usd'],
      attempt: ['attempt'],
      elapsedMs: ['duration_ms'],
      tool: ['tool_name'],
      toolCallId: ['tool_use_id'],
      errorType: ['error_type'],
    },
    content: {
      input: ['prompt', 'user_prompt', 'tool_input', 'tool_parameters'],
      output: ['response'],
      payload: ['error'],
    },
  },
  refine(record) {
    const { facts, attributes, name, signal } = record;
    // `user.id` names an installation, not a person.
    const text = (key: string): string | undefined => textAttribute(attributes, key);
    facts.userId = text('user.account_uuid') ?? text('user.account_id') ?? text('user.email') ?? facts.userId;
    if (facts.tool === 'mcp_tool') facts.tool = mcpToolName(record) ?? facts.tool;
    const read = RECORDS.get(name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name);
    read?.(record);
    if (signal === 'span') facts.runId ??= facts.turnId;
    else if (read) placeInTurn(record);
    // Any other event stays an event, whatever keys it has.
    if (!read)
      facts.inputLength = facts.outputLength = facts.inputTokens = facts.outputTokens = facts.costUsd = undefined;
  },
};

function mcpToolName({ attributes }: TraceRecord): string | undefined {
  const parameters = findAttribute(attributes, 'tool_parameters');
  const [server, tool] = [textMember(parameters, 'mcp_server_name'), textMember(parameters, 'mcp_tool_name')];
  return server && tool && `mcp__${server}__${tool}`;
}
