import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useCollector } from '../support/collector.js';
import { agent, log, logs, span, spanId, traceId, traces } from '../support/otlp.js';

const collector = useCollector(['--drift', 'false']);

const KEY = `sk-${'a1B2'.repeat(8)}`;
const long = (middle: string, size: number) =>
  `${'The same opening. '.repeat(size)}${middle}${' The same énding.'.repeat(size)}`;
// Values that differ in one byte, which a sample of them would miss, on both sides of the length that is compared natively.
const TEXTS = ['', 'a few words', ...[2, 40].flatMap((size) => ['A', 'B', KEY].map((middle) => long(middle, size)))];
const stored = (values: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value).replace(KEY, '[REDACTED]')]));

test('text that a request repeats reads back whole and masked, wherever it stood', async () => {
  const values = fc.dictionary(
    fc.constantFrom('a', 'b', 'c', 'd', 'e'),
    fc.constantFrom<unknown>(7, 'label', ...TEXTS),
  );
  const drawn = fc.sample(fc.record({ own: values, events: fc.array(values, { maxLength: 3 }) }), {
    seed: 5,
    numRuns: 120,
  });
  const spans = drawn.map(({ own, events }, at) => ({
    trace: `trace ${at % 9}`,
    id: `span ${at}`,
    at,
    attributes: agent('lead', own),
    events: events.map((attributes, index) => ({ name: `${at}/${index}`, attributes })),
  }));
  const records = spans.map(({ trace, at }) => log({ trace, at, name: `${at}/log`, attributes: drawn[at].own }));
  await collector.send(traces(spans.map(span)), logs(records));

  const rows = await collector.sql('SELECT attributes FROM spans ORDER BY start_time');
  expect(rows).toEqual(spans.map(({ attributes }) => ({ attributes: stored(attributes) })));
  const nested = await collector.sql('SELECT `Events.Attributes` AS events FROM otel_traces ORDER BY Timestamp');
  expect(nested).toEqual(drawn.map(({ events }) => ({ events: events.map(stored) })));
  const events = await collector.sql('SELECT name, attributes FROM events');
  expect(Object.fromEntries(events.map(({ name, attributes }) => [name, attributes]))).toEqual(
    Object.fromEntries([
      ...spans.flatMap((each) => each.events.map(({ name, attributes }) => [name, stored(attributes)])),
      ...drawn.map(({ own }, at) => [`${at}/log`, stored(own)]),
    ]),
  );

  for (const { trace, id, attributes } of spans.slice(-20)) {
    const step = await collector.api(`/runs/${traceId(trace)}/steps/${spanId(id)}`);
    expect(stored(step.records[0].attributes)).toEqual(stored(attributes));
    expect(JSON.stringify(step)).not.toContain(KEY);
  }
});

test('runs that share a goal and an answer each get them', async () => {
  const [goal, answer] = [long('Why?', 3), long('Because.', 30)];
  const attributes = agent('echo', { 'spanwake.goal': goal, 'spanwake.answer': answer });
  await collector.send(traces(['a', 'b', 'c'].map((trace) => span({ trace, id: 'root', attributes }))));
  expect(await collector.sql("SELECT goal, answer FROM runs WHERE name = 'echo'")).toEqual(
    Array(3).fill({ goal, answer }),
  );
});
