import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { tail } from '../../../examples/tail-client.js';
import { CLI, type TestCollector } from '../../support/collector.js';
import { span, tool, traces } from '../../support/otlp.js';

const parsed = (lines: string) =>
  lines
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
/** Each is older than the one before, so that arrival and time disagree. */
const live = (...numbers: number[]) =>
  traces(
    numbers.map((n) => span({ trace: 'live', id: `live ${n}`, at: -n * 3_600_000, attributes: tool('t') })),
    { 'service.name': 'live' },
  );

export function tailCases(collector: TestCollector) {
  const replay = async (...args: string[]) =>
    parsed((await collector.cli('tail', '--raw', '--no-follow', ...args)).stdout);

  test('it replays a run, and resumes after any event', async () => {
    const events = await replay('refund-1', '--since', '0');
    expect(events.map((event) => event.name)).toEqual([
      'desk',
      'plan',
      'provider',
      'POST /clerk',
      'clerk',
      'think',
      'find',
      'pay',
      'cache.miss',
    ]);
    expect(await replay('refund-1', '--since', events[2].id)).toEqual(events.slice(3));
    const { stdout } = await collector.cli('tail', 'refund-1', '--since', events[6].id, '--no-follow');
    expect(stdout).toMatch(/tool +refund +✗.*\n +Not allowed\n +deny limit/);
    const foreign = await collector.fetch(`/api/tail?since=${events[0].id.replace(/\w+$/, '0')}`);
    expect(await foreign.text()).toContain("another collector's");
  });

  test('a replay takes every filter, and a live tail refuses those that it cannot answer', async () => {
    const names = async (query: string) => {
      const stream = await (await collector.fetch(`/api/tail?follow=false&${query}`)).text();
      return [...stream.matchAll(/^data: (\{".*)$/gm)].map(([, data]) => JSON.parse(data).name);
    };
    const session = await replay('--session', 'chat-1', '--since', '1h');
    const ofItsRuns = [...(await names('run=refund-1')), ...(await names('run=refund-2'))];
    expect(session.map((event) => event.name).sort()).toEqual(ofItsRuns.sort());
    expect(await names('user=007&agent=clerk')).toEqual(['clerk']);
    for (const query of ['name=report', 'outcome=error', 'issues=true&service=cron'])
      expect(await names(query), query).toEqual(['nightly root', 'nightly chat']);
    for (const query of ['drifted=true', 'text=pancakes'])
      expect(await names(query), query).toEqual(['wanderer root', 'wanderer chat']);
    expect([await names('until=1h'), await names('since=0s')]).toEqual([[], []]);
    expect(await collector.cli('tail', '--session', 'chat-1')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--no-follow'),
    });
  });

  test('it follows across a crash with no gap and no repeat, as does the example client', async () => {
    const args = ['tail', '--url', collector.url, '--service', 'live', '--since', '0', '--raw'];
    const follower = spawn(process.execPath, [CLI, ...args]);
    onTestFinished(() => void follower.kill());
    let output = '';
    follower.stdout.on('data', (chunk) => (output += chunk));
    const printed = (count: number) =>
      expect.poll(() => parsed(output).length, { timeout: 60_000 }).toBeGreaterThanOrEqual(count);

    await collector.send(live(1, 2), live(1, 2));
    await printed(2);
    // Acknowledged, and still only in the spool.
    await collector.post('/', live(3));
    await collector.kill('SIGKILL');
    const { url } = collector;
    expect(await collector.cli('status')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`No collector answers at ${url}`),
    });
    collector.args = [...collector.args, '--http-port', new URL(url).port];
    await collector.start();
    await collector.send(live(4));
    await printed(4);
    const events = parsed(output);
    expect(events.map((event) => event.name)).toEqual(['live 1', 'live 2', 'live 3', 'live 4']);
    expect(events.map((event) => event.id)).toEqual(events.map((event) => event.id).sort());

    const resumed = [];
    for await (const event of tail(url, { since: events[2].id })) if (resumed.push(event)) break;
    expect(resumed).toEqual([events[3]]);
  });
}
