import { expect, onTestFinished, test } from 'vitest';
import type { TestCollector } from '../../support/collector.js';
import { startModelServer, type ModelScript } from '../../support/model-server.js';

export function askCases(collector: TestCollector) {
  async function ask(script: ModelScript, ...args: string[]) {
    const model = await startModelServer(script);
    onTestFinished(() => model.close());
    const options = ['--llm-url', model.url, '--llm-model', 'scripted', '--llm-key', 'sk-local'];
    return { ...(await collector.cli('ask', 'What went wrong?', ...options, ...args)), calls: model.calls };
  }

  test('with no model, it says how to set one', async () => {
    expect(await collector.cli('ask', 'Why?')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/nothing was sent.*SPANWAKE_LLM_URL/s),
    });
  });

  test('the model reads through the tools, and only runs that it read are cited', async () => {
    const { stdout, calls } = await ask(({ results }) => {
      if (results.length === 0) return { toolCalls: [{ name: 'list_runs', arguments: { limit: 'all' } }] };
      if (results.length === 1) return { toolCalls: [{ name: 'list_runs', arguments: { issues: true, agent: null } }] };
      return { text: `${JSON.parse(results[1]).items[0].runId} failed, unlike wanderer.\u001b[2J` };
    });
    expect(calls[0].request).toMatchObject({ user: 'What went wrong?', headers: { authorization: 'Bearer sk-local' } });
    expect(calls[0].request.tools).toEqual(expect.arrayContaining(['explain_run', 'diff_runs', 'sql']));
    expect(calls[1].request.results[0]).toMatch(/^Error: .*limit/s);
    expect(stdout).toBe('nightly failed, unlike wanderer.\ufffd[2J\n\nCited run: nightly\n');
  });

  test('--run keeps the model to that run', async () => {
    const toolCalls = [
      { name: 'get_run', arguments: { run: 'refund-1' } },
      { name: 'sql', arguments: { query: 'SELECT goal FROM runs' } },
    ];
    const { stdout, calls } = await ask(
      ({ results }) => (results.length > 0 ? { text: 'It ran out.' } : { toolCalls }),
      '--run',
      'night',
      '--json',
    );
    expect(calls[0].request.tools).toEqual(['get_run', 'get_step', 'explain_run']);
    expect(calls[1].request.results).toEqual([
      expect.stringContaining('Out of memory'),
      expect.stringContaining('no such tool'),
    ]);
    expect(JSON.stringify(calls[1].request.results)).not.toContain('1042');
    expect(JSON.parse(stdout)).toMatchObject({ answer: 'It ran out.', citedRuns: ['nightly'] });
  });

  test("the endpoint's refusal is passed on without the key, and a model that never answers is stopped", async () => {
    const refused = await ask(() => ({ error: { status: 401, message: 'Bad key sk-local' } }));
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('401: Bad key [hidden]') });
    const endless = await ask(() => ({ toolCalls: [{ name: 'nothing', arguments: {} }] }));
    expect([endless.code, endless.calls.length]).toEqual([1, 12]);
  });
}
