// Sessions of Claude Code and Codex, as each reports them.
import { log, logs, span, traces } from '../support/otlp.js';

export const claudeLogs = (records: object[]) =>
  logs(records, { 'service.name': 'claude-code' }, 'com.anthropic.claude_code.events');
export const claudeSpans = (spans: object[]) =>
  traces(spans, { 'service.name': 'claude-code' }, 'com.anthropic.claude_code.tracing');

export const claudeEvent = (name: string, at: number, attributes: object) =>
  log({
    at,
    body: `claude_code.${name}`,
    attributes: {
      'event.name': name,
      'session.id': 'session',
      'user.id': 'install',
      'user.account_uuid': 'account',
      ...attributes,
    },
  });

const usage = {
  model: 'claude-sonnet-4-5',
  input_tokens: '100',
  output_tokens: '10',
  cache_read_tokens: '50',
  cache_creation_tokens: '0',
};

/** A turn with a refused tool call and an allowed one. `named` is whether its records carry the turn's id. */
export function claudeTurn(turn: string, from: number, named = true) {
  const event = (name: string, at: number, more: object) =>
    claudeEvent(name, from + at, { 'prompt.id': named ? turn : undefined, ...more });
  const own = (id: string, parent: string | undefined, name: string, at: number, ms: number, more: object) =>
    span({
      trace: turn,
      id: turn + id,
      parent: parent && turn + parent,
      name: `claude_code.${name}`,
      at: from + at,
      ms,
      attributes: { 'session.id': 'session', ...more },
    });
  const [first, second, bash] = [
    { request_id: `${turn}1` },
    { request_id: `${turn}2` },
    { tool_name: 'Bash', tool_use_id: `${turn}b` },
  ];
  return {
    logs: [
      event('user_prompt', 1, { prompt: `Fix ${turn}` }),
      event('api_request', 100, { ...usage, ...first, cost_usd: 0.5, duration_ms: 90 }),
      event('assistant_response', 101, { ...first, response: 'Let me look.' }),
      event('tool_decision', 150, { tool_name: 'Write', tool_use_id: `${turn}w`, decision: 'reject', source: 'hook' }),
      event('tool_decision', 200, { ...bash, decision: 'accept', source: 'user_temporary' }),
      event('tool_result', 300, { ...bash, success: 'false', duration_ms: 90, tool_input: '{"command":"make"}' }),
      event('api_request', 400, { ...usage, ...second, cost_usd: 0.25, duration_ms: 90 }),
      event('assistant_response', 401, { ...second, response: `Fixed ${turn}.` }),
    ],
    spans: [
      own('turn', undefined, 'interaction', 0, 500, { user_prompt: '<REDACTED>' }),
      own('c1', 'turn', 'llm_request', 10, 90, { ...usage, ...first, stop_reason: 'tool_use' }),
      own('tool', 'turn', 'tool', 160, 140, bash),
      own('ask', 'tool', 'tool.blocked_on_user', 160, 40, { decision: 'accept', source: 'user_temporary' }),
      own('do', 'tool', 'tool.execution', 210, 90, { success: false }),
      own('c2', 'turn', 'llm_request', 310, 90, { ...usage, ...second, stop_reason: 'end_turn' }),
    ],
  };
}

export function codexEvent(name: string, at: number, attributes: object) {
  const { timeUnixNano, ...record } = log({
    at,
    attributes: { 'event.name': `codex.${name}`, 'conversation.id': 'talk', model: 'gpt-5', ...attributes },
  });
  return { ...record, timeUnixNano: '0', observedTimeUnixNano: timeUnixNano };
}

export function codexTurn(prompt: string, from: number) {
  const completed = { 'event.kind': 'response.completed' };
  const counts = {
    input_token_count: '100',
    output_token_count: '10',
    cached_token_count: 50,
    reasoning_token_count: 4,
    tool_token_count: '110',
  };
  const shell = { tool_name: 'shell', call_id: prompt };
  return [
    codexEvent('user_prompt', from, { prompt }),
    codexEvent('api_request', from + 20, { duration_ms: '10', 'http.response.status_code': 429 }),
    codexEvent('api_request', from + 40, { duration_ms: '10', 'http.response.status_code': 200 }),
    codexEvent('sse_event', from + 50, { 'event.kind': 'response.output_text.delta' }),
    codexEvent('sse_event', from + 60, completed),
    codexEvent('sse_event', from + 61, { ...completed, ...counts }),
    codexEvent('tool_decision', from + 70, { ...shell, decision: 'approvedforsession', source: 'User' }),
    codexEvent('tool_result', from + 90, {
      ...shell,
      arguments: '{"command":["ls"]}',
      output: 'a.txt',
      success: 'true',
      duration_ms: '10',
    }),
    codexEvent('sse_event', from + 120, { ...completed, ...counts }),
  ];
}
