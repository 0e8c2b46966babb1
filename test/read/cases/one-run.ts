import { expect, test } from 'vitest';
import { spanwake, type TestCollector } from '../../support/collector.js';
import { spanId, traceId } from '../../support/otlp.js';
import { ODD_ID, TYPED } from '../runs.js';
import { CONTROLS } from './lists.js';

export function runCases(collector: TestCollector) {
  const open = async (run: string): Promise<any> =>
    (await collector.fetch(`/api/runs/${encodeURIComponent(run)}`)).json();

  test.each([
    ['refund-1', 'refund-1'],
    ['wand', 'wanderer'],
    [traceId('refund').slice(0, 6).toUpperCase(), 'refund-1'],
    [ODD_ID, ODD_ID],
    ['inner', 'job-a'],
  ])('%s names the run %s', async (given, runId) => {
    expect((await open(given)).run.runId).toBe(runId);
  });

  test('an ambiguous or unknown run is explained', async () => {
    expect(await collector.cli('trace', 'refund')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/ambiguous.*\n +refund-1\n +refund-2/),
    });
    expect((await open(traceId('batch'))).error).toMatch(/job-a\n +job-b/);
    expect((await open(traceId('health'))).error).toContain('No run');
  });

  test('an opened run agrees with the list', async () => {
    const { run, graph, byAgent, steps } = await open('refund-1');
    expect(run).toEqual((await collector.api('/runs?user=007')).items[0]);
    expect(steps.reduce((sum: number, step: any) => sum + (step.usage?.costUsd ?? 0), 0)).toBe(run.usage.costUsd);
    expect(byAgent.map(({ name, usage }: any) => [name, usage.costUsd])).toEqual([
      ['clerk', 0.5],
      ['desk', 0.25],
    ]);
    expect(graph.edges).toEqual([
      { from: 'desk', to: 'clerk', calls: 1 },
      { from: 'desk', to: 'legal', calls: 0 },
    ]);
  });

  test('trace draws the tree without plumbing', async () => {
    const { stdout } = await collector.cli('trace', '--agent', 'clerk');
    expect(stdout).toMatch(
      /\n {2}└─ clerk .*\n +├─ gpt-4o .*200→20.*\n +├─ find_order +tool +✓ +120ms.*\n +└─ refund +tool +✗ +deny +30ms/,
    );
    expect(stdout).toContain('never ran: legal');
    expect(stdout).toMatch(/gpt-4o-mini +1 +1,000 +50 +\$0\.2500/);
    expect(stdout).not.toContain('POST /clerk');
  });

  test('logs tells of each step and gate in order, as text and as Markdown', async () => {
    const { stdout } = await collector.cli('logs', '--session', 'chat-1');
    expect(stdout).toMatch(
      /refund-1.*desk +agent +started.*find_order.*limit on refund +deny +by rules\n +=1\+1.*clerk +agent +finished.*refund-2/s,
    );
    expect(stdout).not.toMatch(CONTROLS);
    const markdown = (await collector.cli('logs', 'refund-1', '--format', 'markdown')).stdout;
    expect(markdown).toContain('| +2.0s | clerk | policy | limit on refund | deny | =1+1');
    expect(markdown).toContain(String.raw`\| \<img src=x\> !\[a\](b)`);
  });

  test('debug shows what a model saw and said', async () => {
    const { stdout } = await collector.cli('debug', '--run-id', 'refund-1');
    expect(stdout).toMatch(
      /finish reason: stop.*You are the front desk.*refund +Pays money back.*│ Refund order 1042.*│ I will ask the clerk.*clerk · gpt-4o.*has no text/s,
    );
    expect(stdout).not.toContain('req-77');
    expect((await collector.cli('debug', '--span-id', spanId('plan').slice(0, 8), '--verbose')).stdout).toContain(
      'provider.request_id: req-77',
    );
    const { steps } = JSON.parse((await collector.cli('debug', '--agent', 'clerk', '--json')).stdout);
    expect(steps.map((step: any) => step.spanId)).toEqual([spanId('think')]);
  });

  test("debug shows a call once, where a framework's span wraps the provider's", async () => {
    const { items } = await collector.api('/runs/refund-1/prompts');
    expect(items.map((step: any) => step.spanId)).toEqual([spanId('plan'), spanId('think')]);
  });

  test('export keeps types and times, and leaves out the other runs of a trace', async () => {
    const spansOf = (request: any) => request.resourceSpans[0].scopeSpans[0].spans;
    const [root] = spansOf(JSON.parse((await collector.cli('export', ODD_ID)).stdout));
    expect(root.startTimeUnixNano).toBe('1780308240000000123');
    expect(root.attributes).toEqual(expect.arrayContaining(TYPED));
    expect(
      spansOf(await collector.api('/runs/job-a/export'))
        .map((span: any) => span.name)
        .sort(),
    ).toEqual(['inner', 'job-a']);
  });

  test('a client command loads neither the engine nor the model', async () => {
    const hooks = `export const load = (url, context, next) => (process._rawDebug(url), next(url, context));`;
    const register = `import { register } from 'node:module'; register(${JSON.stringify(`data:text/javascript,${hooks}`)});`;
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(register)}` };
    const { stderr } = await spanwake(['status', '--url', collector.url], { env });
    expect(stderr).toContain('commands/status.js');
    expect(stderr).not.toMatch(/chdb|ffi-rs|onnx|clickhouse|zod|modelcontextprotocol|dist\/(storage|processors)/);
    // Help loads every command's module.
    const help = await spanwake(['--help'], { env });
    expect(help.stderr).toContain('commands/why.js');
    expect(help.stderr).not.toMatch(/chdb|ffi-rs|onnx|huggingface/);
  });
}
