import { expect, test } from 'vitest';
import { spanwake, type TestCollector } from '../../support/collector.js';
import { T0 } from '../../support/otlp.js';
import { HOSTILE, ODD_ID, RUN_IDS } from '../runs.js';

// eslint-disable-next-line no-control-regex
export const CONTROLS = /[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]/;

export function listCases(collector: TestCollector) {
  const allOf = async (path: string) => {
    const items = [];
    for (let cursor = ''; cursor !== undefined;) {
      const page = await collector.api(`${path}&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.next;
    }
    return items;
  };

  test.each([
    ['', RUN_IDS],
    [`since=${T0 + 60_000}&until=2026-06-01T10:03Z`, ['nightly', 'refund-2']],
    ['environment=production', ['refund-2', 'refund-1']],
    ['service=cron', ['nightly']],
    ['name=report', ['nightly']],
    [`name=${encodeURIComponent(HOSTILE)}`, [ODD_ID]],
    ['agent=clerk', ['refund-1']],
    ['session=chat-1&issues=false', ['refund-2']],
    ['user=007', ['refund-1']],
    ['outcome=error,cancelled', ['nightly']],
    ['drifted=true', ['wanderer']],
    ['issues=true', ['nightly', 'refund-1']],
    ['text=PANCAKES', ['wanderer']],
    ['text=%25', [ODD_ID]],
  ])('the filter "%s" keeps its runs, over pages', async (filter, expected) => {
    expect((await allOf(`/runs?limit=${filter ? 2 : 1}&${filter}`)).map((run) => run.runId)).toEqual(expected);
  });

  test.each([
    ['since=2026-02-30', 'is not a time'],
    ['outcome=fine', 'Choose from running'],
    ['limit=0', 'from 1 to 1000'],
    ['drifted=maybe', 'true or false'],
    ['cursor=abc', 'cursor is not valid'],
    ['enviroment=x', 'no parameter "enviroment"'],
  ])('%s is refused with its cause', async (query, cause) => {
    const response = await collector.fetch(`/api/runs?${query}`);
    expect([response.status, ((await response.json()) as any).error]).toEqual([400, expect.stringContaining(cause)]);
  });

  test('filter choices list what is stored', async () => {
    expect(await collector.api('/filters?environment=production')).toEqual({
      ...{ environment: ['production'], service: ['test'], name: ['support'] },
      ...{ agent: ['desk', 'clerk'], tenant: ['default'] },
    });
  });

  test('status prints a plain line per run, and fits a narrow terminal', async () => {
    const { stdout } = await collector.cli('status');
    expect(stdout.trim().split('\n')).toHaveLength(RUN_IDS.length + 1);
    expect(stdout).toMatch(
      /✓ +refund-1 .* support +completed +desk, clerk +5\.0s +1,270 +\$0\.7500 +0\.\d\d +1 +Refund/,
    );
    expect(stdout).toMatch(/wanderer .* \d\.\d\d!/);
    expect(stdout).not.toMatch(CONTROLS);
    const narrow = await spanwake(['status', '--url', collector.url], { env: { COLUMNS: '80' } });
    expect(Math.max(...narrow.stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(80);
  });

  test('sessions add up their runs', async () => {
    const { sessions } = JSON.parse((await collector.cli('status', '--sessions', '--json')).stdout);
    expect(sessions).toMatchObject([
      {
        ...{ sessionId: 'chat-1', runs: 2, steps: 5, outcome: 'completed', issues: 1 },
        usage: { inputTokens: 1210, outputTokens: 75, costUsd: 0.875 },
        tools: [
          { tool: 'find_order', calls: 1, failed: 0 },
          { tool: 'refund', calls: 1, failed: 1 },
        ],
      },
    ]);
    const { turns } = await collector.api('/sessions/chat-1');
    expect(turns.items.map((run: any) => run.runId)).toEqual(['refund-1', 'refund-2']);
    expect((await collector.api('/sessions?agent=clerk')).items[0].usage.costUsd).toBe(0.75);
  });

  test('--fail-on judges every matching run, shown or not', async () => {
    const failing = await collector.cli('status', '--limit', '1', '--fail-on', 'drift,issues');
    expect(failing).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/1 of 7 runs drifted.*\n.*2 of 7 runs had issues/),
    });
    const passing = await collector.cli('status', '--environment', 'production', '--fail-on', 'drift');
    expect(passing).toMatchObject({ code: 0, stdout: expect.stringContaining('Passed: 2 runs') });
  });

  test('audit pages give identical decisions once each, and can add drift checks', async () => {
    const entries = await allOf('/audit?limit=3&kind=gate,policy');
    expect(entries.map((entry) => entry.policy)).toEqual([...Array(7).fill('tone'), 'limit']);
    expect((await collector.api('/audit?verdict=drifted')).items[0]).toMatchObject({
      runId: 'wanderer',
      kind: 'drift',
    });
    // The run began before this time, and the decision after it.
    const late = await collector.api(`/audit?since=${T0 + 1500}&session=chat-1&agent=clerk`);
    expect(late.items).toMatchObject([{ verdict: 'deny', tool: 'refund', reason: HOSTILE, decidedBy: 'rules' }]);
  });

  test('audit prints text, JSON, and CSV whose cells stay text', async () => {
    expect((await collector.cli('audit', '--verdict', 'deny')).stdout).toMatch(
      /deny +policy limit · on refund · by rules\n +=1\+1/,
    );
    const json = (await collector.cli('audit', '--json')).stdout;
    expect(json).not.toMatch(CONTROLS);
    expect(JSON.parse(json).decisions.at(-1).reason).toBe(HOSTILE);
    const [header, row] = (await collector.cli('audit', '--verdict', 'deny', '--format', 'csv')).stdout.split('\n');
    expect(header).toMatch(/^\ufefftime,.*,verdict,reason,decided_by/);
    expect(row).toMatch(/^"2026-06-01T10:00:02.000Z",.*,"'007",.*,"deny","'=1\+1 .*日本語","rules"/);
  });

  test('config tells each source, and no secret', async () => {
    const { stdout } = await collector.cli('config');
    expect(stdout).toMatch(/^host +default +127\.0\.0\.1$/m);
    expect(stdout).toMatch(/^sql-password +flag +\[hidden\]$/m);
    expect(stdout).not.toContain('hunter2');
    const env = { SPANWAKE_CLICKHOUSE: 'https://me:hunter2@127.0.0.1:8443' };
    const { settings } = JSON.parse((await spanwake(['config', '--local', '--json'], { env })).stdout);
    expect(settings).toContainEqual({
      name: 'clickhouse',
      variable: 'SPANWAKE_CLICKHOUSE',
      source: 'variable',
      value: 'https://[hidden]@127.0.0.1:8443',
    });
  });
}
