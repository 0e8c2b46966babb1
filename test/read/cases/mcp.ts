import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LONGEST_REPLY } from '../../../cli/mcp/bounded.js';
import { nativeAttributes } from '../../../model/native-attributes.js';
import { CLI, type TestCollector } from '../../support/collector.js';
import { agent, span, spanId, tool, traces } from '../../support/otlp.js';

export function mcpCases(collector: TestCollector) {
  const client = new Client({ name: 'test', version: '1' });
  beforeAll(() =>
    client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', '--url', collector.url] })),
  );
  afterAll(() => client.close());

  async function call(name: string, input: Record<string, unknown>) {
    const { content, isError } = (await client.callTool({ name, arguments: input })) as any;
    expect(content[0].text.length).toBeLessThanOrEqual(LONGEST_REPLY);
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  }

  test('every tool is read-only, and answers', async () => {
    const { tools } = await client.listTools();
    expect(tools.map((offered) => offered.annotations?.readOnlyHint)).toEqual(Array(8).fill(true));
    expect((await call('list_runs', { drifted: true })).items).toMatchObject([{ runId: 'wanderer' }]);
    expect((await call('list_sessions', {})).items).toMatchObject([{ sessionId: 'chat-1' }]);
    expect((await call('list_decisions', { verdict: 'deny' })).items).toMatchObject([{ policy: 'limit' }]);
    expect((await call('get_step', { run: 'refund-1', spanId: spanId('plan') })).content.system).toBe(
      'You are the front desk.',
    );
    expect(await call('get_run', { run: 'nope' })).toEqual({ error: expect.stringContaining('No run') });
    expect(JSON.stringify(await call('explain_run', { run: 'refund-1' }))).toContain(spanId('pay'));
    expect(JSON.stringify(await call('diff_runs', { a: 'refund-1', b: 'refund-2' }))).toContain('find_order');
  });

  test('SQL is exact, read-only and bounded', async () => {
    expect(await call('sql', { query: 'SELECT count() AS runs, 9007199254740993 AS big FROM runs' })).toEqual({
      rows: [{ runs: 7, big: '9007199254740993' }],
      more: false,
    });
    expect(await call('sql', { query: 'DROP VIEW runs' })).toHaveProperty('error');
    expect((await call('sql', { query: 'SELECT arrayJoin(range(200000)) AS n' })).more).toBe(true);
  });

  test('a long run comes in pages that miss no step, and a long text is cut', async () => {
    const goal = 'long '.repeat(20_000);
    const calls = Array.from({ length: 400 }, (_, at) =>
      span({ trace: 'long', id: `call ${at}`, parent: 'top', at, attributes: tool(`tool_${at}`) }),
    );
    await collector.send(
      traces([
        span({ trace: 'long', id: 'top', attributes: agent('a', nativeAttributes({ runId: 'long', goal })) }),
        ...calls,
      ]),
    );
    let page = await call('get_run', { run: 'long' });
    expect(page.run.goal).toMatch(/cut from \d+ characters/);
    const steps = page.steps;
    while (page.nextStep) steps.push(...(page = await call('get_run', { run: 'long', fromStep: page.nextStep })).steps);
    expect(steps.map((step: any) => step.step)).toEqual([...Array(401).keys()]);
  });
}
