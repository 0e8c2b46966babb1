import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fixture, imported, incidentsOf, scratchFile, totals } from './support.js';

describe('a Swarmlord dump of messages', () => {
  it('makes a run of each user message, with usage from one level', async () => {
    const { runs, contentOf } = await imported(fixture('swarmlord-messages.json'));
    expect(runs.map((run) => [run.sessionId, run.outcome, run.goal, run.answer])).toEqual([
      ['ses_1', 'completed', 'Count the rows in sales.csv.', 'It has 40 rows and a header.'],
      ['ses_1', 'cancelled', 'Now delete it.', undefined],
    ]);
    expect(totals(runs[0])).toEqual({ model_calls: 2, tool_calls: 1, input_tokens: 1030, output_tokens: 35 });
    expect(runs[0].usage).toMatchObject({
      cacheReadTokens: 500,
      cacheWriteTokens: 400,
      reasoningTokens: 5,
      costUsd: 0.003,
    });
    expect(totals(runs[1])).toEqual({ model_calls: 1, tool_calls: 1, input_tokens: 60, output_tokens: 8 });
    const [counted, refused] = runs.map((run) => run.toolCalls[0]);
    expect([contentOf(counted).arguments, contentOf(counted).result, counted.durationMs]).toEqual([
      '{"command":"wc -l sales.csv"}',
      '41 sales.csv',
      250,
    ]);
    expect(refused.statusMessage).toBe('read-only file system');
    expect(incidentsOf(runs[1])).toEqual([['build', 'retry', undefined]]);
  });

  it('says so when a part is of a type that it does not know', async () => {
    const text = readFileSync(fixture('swarmlord-messages.json'), 'utf8').replace('"type": "text"', '"type": "Text"');
    const { report } = await imported(scratchFile('dump.json', text));
    expect(report.skipped).toEqual([{ at: 2, reason: 'a part of unknown type "Text" was left out' }]);
  });

  it('reads the other spelling of ids, inside a wrapper', async () => {
    const text = readFileSync(fixture('swarmlord-messages.json'), 'utf8');
    const respelt = await imported(scratchFile('dump.json', `{"messages":${text.replaceAll('ID"', 'Id"')}}`));
    expect(respelt.requests).toEqual((await imported(fixture('swarmlord-messages.json'))).requests);
  });
});

describe('a Swarmlord stream', () => {
  const text = readFileSync(fixture('swarmlord-tail.jsonl'), 'utf8');

  it('joins deltas and tool events, and counts a replay once', async () => {
    const { runs, contentOf } = await imported(scratchFile('tail.jsonl', text + text));
    expect(runs).toMatchObject([{ name: 'scout', goal: 'What is the capital of Norway?', answer: 'It is Oslo.' }]);
    expect(totals(runs[0])).toEqual({ model_calls: 2, tool_calls: 1, input_tokens: 120, output_tokens: 16 });
    const [call] = runs[0].toolCalls;
    expect([contentOf(call).arguments, contentOf(call).result, call.durationMs]).toEqual([
      '{"query":"capital of Norway"}',
      'Oslo',
      400,
    ]);
  });

  it('takes the session and the time from options, and reports lines that it does not know', async () => {
    const bare = `${text.replace(/"sessionId":"ses_2","timestamp":\d+,/g, '')}{"type":"sandbox-woke"}\n`;
    const startMs = Date.UTC(2026, 8, 1);
    const { runs, report } = await imported(scratchFile('tail.jsonl', bare), { session: 'mine', startMs });
    expect(runs).toMatchObject([{ sessionId: 'mine', startMs, answer: 'It is Oslo.' }]);
    expect(report.skipped).toEqual([{ at: 12, reason: 'unknown Swarmlord event type "sandbox-woke"' }]);
  });

  it('does not take idle for success', async () => {
    const { runs } = await imported(scratchFile('tail.jsonl', text.replace('"reason":"stop",', '')));
    expect(runs[0].outcome).toBe('unknown');
  });
});
