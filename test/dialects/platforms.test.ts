import { describe, expect, test } from 'vitest';
import { analyse } from '../support/analyse.js';
import { request, runOf, type Spec } from './support.js';

const prefixed = (prefix: string, attributes: object) =>
  Object.fromEntries(Object.entries(attributes).map(([key, value]) => [`${prefix}.${key}`, value]));

describe('Kestrel', () => {
  const kestrel = (more: object) =>
    prefixed('kestrel', { profile_id: 'p', agent_id: 'support', run_id: 'r', outcome: 'ok', ...more });
  const streamed = (codes: string[], operation = 'stream'): Spec => ({
    id: operation,
    attributes: kestrel({ operation }),
    events: codes.map((code, at) =>
      code.includes('.')
        ? { name: code, at }
        : { name: 'run.progress', at, attributes: { 'kestrel.progress_code': code } },
    ),
  });

  test("a stream's events become calls, counted once though a subscription repeats them", () => {
    const codes = [
      'MODEL_CALL_STARTED',
      'MODEL_CALL_DONE',
      'TOOL_CALL_STARTED',
      'run.tool.started',
      'run.tool.failed',
      'TOOL_CALL_FAILED',
      'EVALUATION_REVISING',
    ];
    const run = runOf([streamed(codes), { ...streamed(codes, 'subscription'), trace: 'watcher' }]);
    expect(run).toMatchObject({
      runId: 'r',
      name: 'support',
      outcome: 'completed',
      modelCallCount: 1,
      spanCount: 1,
      usage: { inputTokens: undefined },
    });
    expect(run).toMatchObject({ toolCalls: [{ status: 'error' }], decisions: [{ kind: 'gate', verdict: 'rewrite' }] });
  });

  test('a run that parks is waiting until it is resumed', () => {
    const parked = streamed(['MODEL_CALL_DONE', 'WAITING_FOR_EVENT', 'run.completed']);
    expect(runOf([parked])).toMatchObject({ outcome: 'waiting', incidents: [{ type: 'wait' }] });
    expect(runOf([parked, { ...streamed([], 'resume'), trace: 'later', at: 9000 }]).outcome).toBe('completed');
  });

  test('manual spans are told by their keys', () => {
    const child = (id: string, keys: object, more = {}) => ({
      id,
      parent: 'run',
      attributes: { ...kestrel(keys), ...more },
    });
    const run = runOf([
      {
        id: 'run',
        attributes: {
          ...kestrel({ operation: 'run', request_id: 'q' }),
          'spanwake.goal': 'Refund it',
          'spanwake.answer': 'Done.',
        },
      },
      child('model', { model_id: 'gpt-4o', input_tokens: 10, retry_attempt: 2 }),
      child('tool', { tool_id: 'refund' }, { 'input.value': '{"order":7}' }),
      child('approval', { approval_id: '1', result: 'rejected', decided_by: 'lead' }),
      child('check', { evaluator_id: 'tone', result: 'completed' }),
      child('memory', { memory_operation: 'store' }),
      child('wait', { wait_kind: 'timer' }),
      child('end', { termination_reason: 'goal_met' }),
    ]);
    expect(run).toMatchObject({
      goal: 'Refund it',
      answer: 'Done.',
      outcomeReason: 'goal_met',
      ids: [['request', 'q']],
      unpricedCalls: 0,
    });
    expect(run.tools).toEqual([['refund', '{"order":7}', undefined]]);
    expect(run.decisions).toMatchObject([
      { kind: 'approval', verdict: 'deny', decidedBy: 'lead', waitMs: 50 },
      { kind: 'gate', verdict: 'unknown' },
    ]);
    expect(run.incidents).toMatchObject([{ type: 'retry' }, { type: 'wait', rule: 'timer', waitMs: 50 }]);
    expect(run.step('memory').memoryOperation).toBe('write');
  });

  test('another product with the same prefix makes no run', () => {
    expect(
      analyse([request([{ id: 'x', attributes: prefixed('kestrel', { run_id: 'r', operation: 'run' }) }])]).runs,
    ).toEqual([]);
  });
});

describe('AgentSwarms', () => {
  const of = (source: string, tokens: number, more: object) => ({
    'gen_ai.usage.input_tokens': tokens,
    'gen_ai.usage.output_tokens': tokens / 10,
    ...(source === 'llm_call' && { 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-4o-mini' }),
    ...prefixed('agentswarms', { source, cost_usd: 0, ...more }),
  });
  const step = (kind: string, tokens = 0, error?: string) => ({
    id: kind,
    parent: 'swarm',
    error,
    attributes: of('swarm_step', tokens, { node_kind: kind, node_label: `the ${kind}` }),
  });
  const runsOf = (specs: Spec[]) => {
    const sent = request(specs);
    for (const span of sent.resourceSpans[0].scopeSpans[0].spans as any[])
      if (span.name !== 'http') span.status.code ??= 1;
    return analyse([sent]).runs;
  };
  const counted = (runs: ReturnType<typeof runsOf>) =>
    runs.flatMap((run) => run.modelCalls.map(({ usage }) => usage.inputTokens));

  test('usage that is reported three times is counted once', () => {
    const runs = runsOf([
      { id: 'swarm', attributes: of('swarm_run', 300, { swarm_name: 'Research (schedule)' }) },
      step('agent', 300),
      step('tool'),
      step('http'),
      step('approval', 0, 'Approval rejected by a reviewer'),
      { id: 'turn', trace: 'chat', attributes: of('llm_call', 300, { agent_name: 'Writer' }) },
    ]);
    expect(counted(runs)).toEqual([300]);
    expect(runs[0]).toMatchObject({
      name: 'Research',
      origin: 'schedule',
      usage: { inputTokens: 300 },
      agents: ['the agent'],
      toolCalls: [{ tool: 'the tool' }],
    });
    expect(runs[0].decisions).toMatchObject([
      { kind: 'approval', verdict: 'deny', policy: 'the approval', waitMs: undefined },
    ]);
    expect(runs[1]).toMatchObject({ name: 'Writer', unpricedCalls: 0 });
  });

  test.each([
    [0, [100]],
    [200, [200, 100]],
  ])('a turn of %i tokens and its tool round', (tokens, calls) => {
    const round = { id: 'round', parent: 'turn', attributes: of('llm_call', 100, { agent_name: 'Chat: tool-round' }) };
    const runs = runsOf([{ id: 'turn', attributes: of('llm_call', tokens, { agent_name: 'Writer' }) }, round]);
    expect([counted(runs), runs[0].agents]).toEqual([calls, ['Writer']]);
  });

  test('a blocked turn is a denial, and no model call', () => {
    const [run] = runsOf([{ id: 'turn', error: 'Guardrail: blocked topic', attributes: of('llm_call', 50, {}) }]);
    expect(run).toMatchObject({
      modelCallCount: 0,
      issues: 1,
      decisions: [{ kind: 'guardrail', verdict: 'deny', reason: 'blocked topic' }],
    });
  });

  test('background work is marked, and an embedding is not a chat', () => {
    const [run] = runsOf([{ id: 'kb', attributes: of('llm_call', 50, { agent_name: 'KB: Query Embedding' }) }]);
    expect(run).toMatchObject({ origin: 'background', modelCalls: [{ step: { kind: 'embedding' } }] });
  });
});
