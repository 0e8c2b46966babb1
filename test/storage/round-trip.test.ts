import { expect, test } from 'vitest';
import { batchesOf, takeRequests } from '../../bench/corpora/corpus.js';
import { FACT_NAMES } from '../../model/facts.js';
import { useCollector } from '../support/collector.js';
import { agent, chat, log, logs, span, tool, traces } from '../support/otlp.js';

const collector = useCollector(['--drift', 'false']);

test('runs that are analysed from memory come out as they do when read back from ClickHouse', async () => {
  const refusal = { 'spanwake.decisions': JSON.stringify([{ kind: 'gate', verdict: 'deny', reason: 'over budget' }]) };
  const events = [
    { name: 'gen_ai.choice', attributes: { message: 'Done, after a long look at the figures.', index: 0 } },
  ];
  const requests = [
    ...takeRequests(batchesOf('prose', 7), 1000).map(({ body }) => body),
    // More names than a one-byte dictionary index holds.
    traces(
      Array.from({ length: 300 }, (_, at) =>
        span({ trace: 'wide', id: `call ${at}`, at, attributes: tool(`tool ${at}`) }),
      ),
    ),
    traces([
      span({
        trace: 'a',
        id: 'root',
        attributes: agent('lead', { 'spanwake.run_id': 'run/1', 'spanwake.goal': 'Check the figures' }),
      }),
      span({
        trace: 'b',
        id: 'call',
        at: -40 * 86_400_000,
        events,
        attributes: chat(5, 1, { 'spanwake.run_id': 'run/1' }),
      }),
    ]),
    logs([
      log({ trace: 'a', span: 'root', attributes: refusal }),
      log({ attributes: { 'spanwake.run_id': 'run/1', ...refusal } }),
    ]),
  ];
  const snapshot = () =>
    Promise.all(
      [
        '* EXCEPT analysed_at FROM runs',
        '* FROM model_calls',
        '* FROM tool_calls',
        '* FROM decisions',
        '* FROM findings',
      ].map((rows) => collector.sql(`SELECT ${rows} ORDER BY ALL`)),
    );

  // An insert for each, so that some runs lie across several.
  for (const request of requests) await collector.send(request);
  const first = await snapshot();
  expect(first[0].find((run) => run.run_id === 'run/1')).toMatchObject({
    goal: 'Check the figures',
    issues: 2,
    input_tokens: 5,
  });
  expect(first[0].filter((run) => run.goal && run.answer).length).toBeGreaterThan(50);
  // Sent again to a new process, no trace is wholly in memory.
  await collector.kill();
  await collector.start();
  await collector.send(...requests);
  expect(await snapshot()).toEqual(first);
});

test('the stored tags of facts stay as they are', () => {
  expect(FACT_NAMES).toMatchSnapshot();
});
