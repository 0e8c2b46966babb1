import { expect, test } from 'vitest';
import { nativeAttributes as own } from '../../../model/native-attributes.js';
import type { TestCollector } from '../../support/collector.js';
import { agent, chat, span, T0, traces } from '../../support/otlp.js';
import { ask, inBackend } from '../plugin.js';
import { alerts, HOUR } from '../queries.js';

const MINUTE = 60_000;
const AT = -1000 * HOUR;
const NOW = T0 + AT + 10 * MINUTE;
const GOAL = 'State the refund policy for damaged goods.';

/** A bad run fails, drifts, and is denied five times. */
function runs(name: string, { good = 0, bad = 0 }) {
  const spans = Array.from({ length: good + bad }, (_, index) => {
    const isBad = index < bad;
    const answer = isBad ? 'Sourdough rises best overnight in a cool pantry.' : 'Damaged goods are refunded in full.';
    const trace = `${name} ${index}`;
    const denial = own({ kind: 'guardrail', decisions: [{ kind: 'policy', verdict: 'deny' }] });
    const attributes = { ...agent(name), ...own({ goal: GOAL, answer }) };
    return [
      span({ trace, id: 'root', at: AT, attributes, error: isBad ? 'It broke.' : undefined }),
      ...Array.from({ length: isBad ? 5 : 0 }, (_, n) =>
        span({ trace, id: `check ${n}`, parent: 'root', at: AT + n, attributes: denial }),
      ),
    ];
  });
  return traces(spans.flat());
}

/** gpt-4o-mini costs 15 cents for a million input tokens. */
const spend = (service: string, hoursAgo: number, millions: number) =>
  traces(
    [
      span({
        trace: `${service} ${hoursAgo}`,
        id: 'call',
        at: AT - hoursAgo * HOUR,
        attributes: chat(millions * 1e6, 0),
      }),
    ],
    { 'service.name': service },
  );

type Report = [minutesAgo: number, name: string, value: number];

export function alertCases(collector: TestCollector) {
  /** The rows that are above the rule's threshold. `reports` stand in for hours of the collector's own. */
  async function firing(id: string, reports?: Report[]) {
    const { sql, windowMs, above } = alerts[id];
    const listed = reports?.map(
      ([ago, name, value]) => `(${(NOW - ago * MINUTE) / 1000}, 'spanwake.${name}', ${value})`,
    );
    const view = `WITH pipeline AS (SELECT 'one' AS collector, * FROM values('time DateTime, name String, value Float64', ${listed}))`;
    const { types, rows } = await ask(
      collector,
      `${reports ? view : ''} ${inBackend(sql, { from: NOW - windowMs, to: NOW })}`,
    );
    // Grafana takes one number from a table, and its text columns as labels.
    expect(
      Object.keys(types).filter((name) => !types[name].includes('String')),
      id,
    ).toEqual(['value']);
    return rows.filter(({ value }) => value > above);
  }

  test('with nothing stored, only the one for a silent collector fires', async () => {
    for (const id of Object.keys(alerts)) expect(await firing(id), id).toHaveLength(id === 'analysis-lag' ? 1 : 0);
  });

  test('rates fire for an agent that often goes wrong, and never for one run', async () => {
    await collector.send(
      runs('often', { good: 6, bad: 4 }),
      runs('once', { good: 9, bad: 1 }),
      runs('rarely-run', { bad: 3 }),
    );
    for (const id of ['drift-rate', 'denial-rate', 'error-rate'])
      expect(await firing(id), id).toEqual([{ tenant: 'default', service: 'test', agent: 'often', value: 40 }]);
    expect(await firing('run-error-rate')).toMatchObject([{ run_name: 'often', value: 40 }]);
  });

  test('a cost spike fires, and neither steady cost nor pennies do', async () => {
    await collector.send(
      ...[spend('spike', 5, 10), spend('spike', 0, 50)],
      ...[spend('steady', 5, 50), spend('steady', 0, 50)],
      ...[spend('pennies', 5, 0.1), spend('pennies', 0, 2)],
    );
    expect(await firing('cost-spike')).toEqual([{ tenant: 'default', service: 'spike', value: 5 }]);
  });

  test('a lag fires when it lasts, and not for one slow moment', async () => {
    const lags = (name: string, ...ms: number[]) => ms.map((value, ago): Report => [ago, name, value]);
    for (const [id, name] of [['analysis-lag'], ['collector-lag'], ['drift-lag', 'drift.lag']]) {
      expect(await firing(id, lags(name ?? 'analysis.lag', 2e6, 1e6)), id).toMatchObject([{ value: 1000 }]);
      expect(await firing(id, lags(name ?? 'analysis.lag', 2e6, 50)), id).toEqual([]);
    }
  });

  test('silence fires after steady traffic, for as long as it lasts, and not after a burst', async () => {
    const traffic = (until: number, halfHours: number) =>
      Array.from({ length: halfHours }, (_, n): Report => [until + 30 * n, 'accepted', 7]);
    expect(await firing('ingest-stopped', traffic(35, 6))).toHaveLength(1);
    expect(await firing('ingest-stopped', traffic(600, 8))).toHaveLength(1);
    expect(await firing('ingest-stopped', traffic(5, 8))).toEqual([]);
    expect(await firing('ingest-stopped', traffic(35, 2))).toEqual([]);
  });
}
