// Random runs, and the ways in which their records can arrive.
import fc from 'fast-check';
import { claudeLogs, claudeSpans, claudeTurn, codexTurn } from '../dialects/sessions.js';
import { answers, asks } from '../dialects/support.js';
import { agent, chat, log, logs, span, tool, traces } from '../support/otlp.js';

/** A record, with how a batch of its like is sent. */
export type Sendable = [record: object, wrap: (records: object[]) => object];

const ownSpans = (spans: object[]) => traces(spans, { 'deployment.environment.name': 'production' });
const otherSpans = (spans: object[]) =>
  traces(spans, { 'service.name': 'other', 'deployment.environment.name': 'staging' });
const ownLogs = (records: object[]) => logs(records);

const node = fc.record({
  shape: fc.nat(6),
  trace: fc.nat(1),
  // Any span, a missing one or none: cycles and orphans come up often.
  parent: fc.option(fc.nat(9), { freq: 6 }),
  // Few values, so that ties are common. The largest crosses an hour.
  at: fc.constantFrom(0, 1, 50, 4e6),
  ms: fc.constantFrom(0, 10, 100),
  tokens: fc.nat(3),
  failed: fc.boolean(),
  remote: fc.boolean(),
  runId: fc.option(fc.constantFrom('x', 'y'), { freq: 2, nil: undefined }),
});

/** `label` keeps its ids apart from another run's. */
export const randomRecords = (label: string) =>
  fc.array(node, { minLength: 1, maxLength: 9 }).map((nodes) =>
    nodes.map(({ shape, parent, at, ms, tokens, failed, remote, runId, ...rest }, index): Sendable => {
      const [trace, above] = [label + rest.trace, parent === null ? undefined : `s${parent}`];
      if (shape === 6)
        return [
          log({ trace, span: above, at, name: 'gen_ai.choice', body: { message: { content: `log ${index}` } } }),
          ownLogs,
        ];
      const words = { ...asks(`goal ${index}`), ...answers(`answer ${index}`) };
      const shapes = [
        agent(`agent ${index}`, words),
        agent('idle', { 'gen_ai.usage.input_tokens': tokens }),
        chat(tokens, 1, words),
        chat(tokens, 1),
        tool(`tool ${tokens}`),
        {},
      ];
      const attributes = {
        ...shapes[shape],
        'session.id': `session ${tokens}`,
        'spanwake.run_id': runId && label + runId,
      };
      return [
        span({
          trace,
          id: `s${index}`,
          parent: above,
          at,
          ms,
          attributes,
          error: failed ? `error ${index}` : undefined,
        }),
        remote ? otherSpans : ownSpans,
      ];
    }),
  );

export const codingSessions: Sendable[] = [
  ...[claudeTurn('one', 0), claudeTurn('two', 3_599_800), claudeTurn('old', 9e6, false)].flatMap((turn) => [
    ...turn.logs.map((record): Sendable => [record, claudeLogs]),
    ...turn.spans.map((record): Sendable => [record, claudeSpans]),
  ]),
  ...[...codexTurn('first', 0), ...codexTurn('second', 3_599_950)].map((record): Sendable => [record, ownLogs]),
];

export const inOrder = (records: Sendable[]) => records.map(([record, wrap]) => wrap([record]));

/** Requests that hold every record at least once, in any order and grouping. */
export function deliveries(records: Sendable[], mostRequests = 5) {
  const places = fc.uniqueArray(fc.nat(mostRequests - 1), { minLength: 1, maxLength: 2 });
  const count = { minLength: records.length, maxLength: records.length };
  return fc
    .tuple(fc.shuffledSubarray(records, count), fc.array(places, count))
    .map(([shuffled, placesOf]) =>
      Array.from({ length: mostRequests }, (_, request) =>
        shuffled.filter((_, index) => placesOf[index].includes(request)),
      ).flatMap((batch) =>
        [...new Set(batch.map(([, wrap]) => wrap))].map((wrap) =>
          wrap(batch.filter((each) => each[1] === wrap).map(([record]) => record)),
        ),
      ),
    );
}
