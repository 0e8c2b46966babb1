import { describe, expect, test } from 'vitest';
import { analyse } from '../support/analyse.js';
import { log, logs, traceId } from '../support/otlp.js';
import { claudeEvent, claudeLogs, claudeSpans, claudeTurn, codexEvent, codexTurn } from './sessions.js';
import { onlyRun } from './support.js';

describe('Claude Code', () => {
  const turns = (named = true) => [claudeTurn('one', 0, named), claudeTurn('two', 1000, named)];
  const withTrace = () =>
    ['one', 'two'].flatMap((turn, index) =>
      claudeTurn(turn, index * 1000).logs.map((record) => ({ ...record, traceId: traceId(turn) })),
    );
  const allLogs = (named?: boolean) => claudeLogs(turns(named).flatMap((turn) => turn.logs));
  const allSpans = claudeSpans(turns().flatMap((turn) => turn.spans));

  test.each([
    ['log records', [allLogs()]],
    ['log records that name no turn', [allLogs(false)]],
    ['log records and spans', [allLogs(), allSpans]],
    ['log records that name no turn, and spans', [allSpans, allLogs(false)]],
    ['log records in the traces of their spans', [claudeLogs(withTrace()), allSpans]],
  ])('%s make a run of each turn, with everything once', (_, requests) => {
    const { runs, contentOf } = analyse(requests);
    expect(runs.map(({ goal, answer }) => [goal, answer])).toEqual([
      ['Fix one', 'Fixed one.'],
      ['Fix two', 'Fixed two.'],
    ]);
    for (const run of runs) {
      expect(run).toMatchObject({
        name: 'claude-code',
        sessionId: 'session',
        outcome: 'completed',
        modelCallCount: 2,
        issues: 2,
        userId: 'account',
      });
      expect(run.usage).toMatchObject({ inputTokens: 300, cacheReadTokens: 100, outputTokens: 20, costUsd: 0.75 });
      expect(run.toolCalls.map((call) => [call.tool, call.status, contentOf(call).arguments])).toEqual([
        ['Bash', 'error', '{"command":"make"}'],
      ]);
      expect(run.decisions).toMatchObject([
        { kind: 'policy', verdict: 'deny', tool: 'Write', decidedBy: 'hook' },
        { kind: 'approval', verdict: 'allow', tool: 'Bash', decidedBy: 'user_temporary' },
      ]);
      expect(run.tree.tops).toHaveLength(1);
    }
  });

  test('spans alone tell how long an approval took', () => {
    const run = onlyRun([claudeSpans(claudeTurn('one', 0).spans)]);
    expect(run).toMatchObject({
      goal: undefined,
      usage: { inputTokens: 300 },
      decisions: [{ verdict: 'allow', tool: 'Bash', waitMs: 40 }],
    });
    expect(run.toolCalls).toHaveLength(1);
  });

  test('a turn that stops after a tool call has no outcome and no answer', () => {
    expect(onlyRun([claudeLogs(claudeTurn('one', 0).logs.slice(0, 6))])).toMatchObject({
      outcome: 'unknown',
      answer: undefined,
    });
  });

  test.each([
    [
      'api_error',
      { error: 'Overloaded', attempt: 3 },
      { outcome: 'error', outcomeReason: 'Overloaded', incidents: [{ type: 'retry' }] },
    ],
    [
      'api_refusal',
      { category: 'cyber', server_fallback_hop: true },
      { decisions: [{ verdict: 'deny', reason: 'cyber' }], incidents: [{ type: 'fallback' }] },
    ],
    ['tool_decision', { decision: 'reject', source: 'user_abort' }, { outcome: 'cancelled' }],
    [
      'tool_decision',
      { tool_name: 'mcp_tool', tool_parameters: '{"mcp_server_name":"db","mcp_tool_name":"query"}' },
      { decisions: [{ tool: 'mcp__db__query' }] },
    ],
  ])('%s %j', (name, attributes, expected) => {
    expect(onlyRun([claudeLogs([claudeEvent('user_prompt', 0, {}), claudeEvent(name, 10, attributes)])])).toMatchObject(
      expected,
    );
  });

  test("its other events, and another program's with the same names, make no run", () => {
    const foreign = log({ name: 'api_request', attributes: { 'session.id': 's', input_tokens: 5 } });
    expect(analyse([logs([foreign]), claudeLogs([claudeEvent('plugin_loaded', 0, {})])]).runs).toEqual([]);
  });
});

test('Codex makes a run of each prompt', () => {
  const denied = codexEvent('tool_decision', 1100, { tool_name: 'apply_patch', decision: 'denied', source: 'Config' });
  const records = [
    codexEvent('conversation_starts', -5, {}),
    ...codexTurn('List files', 0),
    ...codexTurn('[REDACTED]', 1000),
    denied,
  ];
  const { runs, contentOf } = analyse([logs(records)]);
  expect(runs.map(({ goal }) => goal)).toEqual(['List files', undefined]);
  for (const run of runs) {
    expect(run).toMatchObject({
      name: 'codex',
      sessionId: 'talk',
      outcome: 'completed',
      modelCallCount: 3,
      unpricedCalls: 0,
    });
    expect(run.usage).toMatchObject({ inputTokens: 200, outputTokens: 20, cacheReadTokens: 100, reasoningTokens: 8 });
    expect(contentOf(run.toolCalls[0])).toMatchObject({ arguments: '{"command":["ls"]}', result: 'a.txt' });
    expect(run.incidents).toMatchObject([{ type: 'retry', rule: '429' }, { type: 'recovery' }]);
  }
  expect(runs[1].decisions).toMatchObject([
    { kind: 'approval', verdict: 'allow', tool: 'shell', decidedBy: 'user' },
    { kind: 'policy', verdict: 'deny', tool: 'apply_patch' },
  ]);
});
