import { expect, test } from 'vitest';
import type { TestCollector } from '../../support/collector.js';
import { largeRun } from '../../support/large-run.js';

export function largeRunCases(collector: TestCollector) {
  test('it is analysed, opened and drawn whole', async () => {
    const { runId, requests } = largeRun(100_000);
    await collector.send(...requests);
    const [row] = await collector.sql(`SELECT span_count, input_tokens FROM runs WHERE run_id = '${runId}'`);
    expect(row).toEqual({ span_count: 100_000, input_tokens: 250_000 });
    const { stdout } = await collector.cli('trace', runId, '--all');
    expect(stdout.match(/[├└]─ /g)).toHaveLength(99_999);
    expect(stdout).toMatch(/gpt-4o-mini +25,000 +250,000/);
  });
}
