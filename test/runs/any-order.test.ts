import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Step } from '../../model/step.js';
import { analyse } from '../support/analyse.js';
import { codingSessions, deliveries, inOrder, randomRecords } from './arrivals.js';

/** Everything about each run, with steps by their place in the tree. */
function results(requests: object[]) {
  const place = (_: string, value: unknown) =>
    value instanceof Step
      ? [value.spanId, value.parent?.spanId, value.agent, value.status, value.inputTokens].join()
      : value;
  return analyse(requests)
    .runs.map((run) => JSON.stringify(run, place))
    .sort();
}

test('any order, batching or repetition of the records gives the same runs', () => {
  const cases = randomRecords('t').chain((records) => fc.tuple(fc.constant(records), deliveries(records)));
  fc.assert(
    fc.property(cases, ([records, requests]) => {
      expect(results(requests)).toEqual(results(inOrder(records)));
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("so it does for coding agents' sessions, whole or in part", () => {
  const parts = fc.oneof(fc.constant(codingSessions), fc.subarray(codingSessions, { minLength: 1 }));
  fc.assert(
    fc.property(
      parts.chain((records) => fc.tuple(fc.constant(records), deliveries(records))),
      ([records, requests]) => {
        expect(results(requests)).toEqual(results(inOrder(records)));
      },
    ),
    { seed: 3, numRuns: 40 },
  );
});

test('no span is in two runs, or twice in one', () => {
  fc.assert(
    fc.property(randomRecords('t'), (records) => {
      const { runs } = analyse(inOrder(records));
      const ids = runs.flatMap(({ tree }) => tree.steps.map(({ traceId, spanId }) => traceId + spanId));
      expect(new Set(ids).size).toBe(ids.length);
      const work = records.filter(([record]) => JSON.stringify(record).includes('gen_ai.operation.name'));
      expect(ids).toEqual(expect.arrayContaining(work.map(([{ traceId, spanId }]: any) => traceId + spanId)));
    }),
    { seed: 3, numRuns: 200 },
  );
});
