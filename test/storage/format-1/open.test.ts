import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { VIEWS } from '../../../storage/schema/views/index.js';
import { TestCollector } from '../../support/collector.js';
import { chat, span, traces } from '../../support/otlp.js';

const collector = new TestCollector(['--drift', 'false']);
afterAll(() => collector.dispose());

test('a data folder of format 1 opens: its tables are read, and its spool is stored', async () => {
  execFileSync('tar', ['-xzf', join(import.meta.dirname, 'data.tar.gz'), '--no-same-owner', '-C', collector.data]);
  await (await collector.start()).flush();
  expect((await collector.api('/status')).problems).toEqual([]);
  for (const { name } of VIEWS) await collector.sql(`SELECT * FROM ${name}`);

  const runs = 'SELECT run_id, goal, span_count, input_tokens, drift_state FROM runs ORDER BY run_id';
  expect(await collector.sql(runs)).toEqual([
    {
      run_id: 'spooled',
      goal: 'Where is the spooled order?',
      span_count: 3,
      input_tokens: 120,
      drift_state: 'pending',
    },
    { run_id: 'stored', goal: 'Where is the stored order?', span_count: 3, input_tokens: 120, drift_state: 'scored' },
  ]);
  const bodies = await collector.sql("SELECT body FROM events WHERE signal = 'log' ORDER BY body");
  expect(bodies).toEqual([{ body: 'a spooled line' }, { body: 'a stored line' }]);
  expect(await collector.sql('SELECT value FROM metrics ORDER BY time')).toEqual([{ value: 3 }, { value: 5 }]);

  // A late span has the old run read back from its records.
  await collector.send(traces([span({ trace: 'stored', id: 'late', parent: 'root', at: 50, attributes: chat(5, 1) })]));
  expect((await collector.sql(runs))[1]).toMatchObject({ goal: 'Where is the stored order?', input_tokens: 125 });
});
