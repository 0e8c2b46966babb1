import { describe, expect, it } from 'vitest';
import { useCollector } from '../support/collector.js';
import {
  agent,
  chat,
  keyValues,
  log,
  logs,
  metrics,
  nanos,
  span,
  spanId,
  T0,
  traceId,
  traces,
} from '../support/otlp.js';
import { asOwner } from '../support/owner.js';
import { allViews, daysAgo, said, tablesHolding } from './support.js';

const NO_DRIFT = ['--drift', 'off'];
const collector = useCollector(NO_DRIFT);

/** A run with `word` in every place where text can be. */
function wordyRun(trace: string, days: number, word: string) {
  const at = daysAgo(days);
  const root = span({
    trace,
    id: 'root',
    at,
    ms: 100,
    error: `${word} status`,
    attributes: agent(trace, {
      'spanwake.goal': `${word} goal`,
      'spanwake.answer': `${word} answer`,
      'app.thing': `${word} short`,
      'app.query': word,
      'app.region': 'eu-west-1',
    }),
    events: [{ name: 'note', attributes: { anything: `${word} event`, count: 3 } }],
  });
  const links = [
    { traceId: traceId('other'), spanId: spanId('other'), attributes: keyValues({ why: `${word} link` }) },
  ];
  const call = chat(100, 10, {
    'gen_ai.input.messages': said('user', `${word} prompt`),
    'gen_ai.tool.definitions': JSON.stringify([{ name: 'search', description: word }]),
  });
  const guard = { 'gen_ai.operation.name': 'run_guardrail', 'gen_ai.guardrail.action': 'block' };
  const stated = { 'spanwake.decisions': JSON.stringify([{ kind: 'gate', verdict: 'allow', reason: `${word} gate` }]) };
  return [
    traces([
      { ...root, links },
      span({ trace, id: 'call', parent: 'root', at, attributes: call }),
      span({ trace, id: 'guard', parent: 'root', at, attributes: { ...guard, 'gen_ai.guardrail.reason': word } }),
      span({ trace, id: 'gate', parent: 'root', at, attributes: { ...stated, 'spanwake.outcome_reason': word } }),
    ]),
    logs([log({ trace, span: 'root', at, body: `${word} log` })]),
  ];
}

const point = (days: number, asInt: number) => ({
  startTimeUnixNano: nanos(T0 + daysAgo(100)),
  timeUnixNano: nanos(T0 + daysAgo(days)),
  attributes: keyValues({ queue: 'main' }),
  asInt,
});
const sum = (name: string, aggregationTemporality: number) => ({
  name,
  sum: { aggregationTemporality, isMonotonic: true, dataPoints: [point(50, 10), point(40, 100), point(1, 130)] },
});
const totals = () => collector.sql('SELECT name, sum(value) AS total FROM metrics GROUP BY name ORDER BY name');
const names = async () => (await collector.sql('SELECT name FROM runs ORDER BY start_time')).map(({ name }) => name);

async function restartWith(...args: string[]) {
  await collector.kill();
  collector.args = [...NO_DRIFT, ...args];
  await collector.start();
  await collector.flush();
}

describe('retention', () => {
  let acme: string;

  it('keeps everything by default', async () => {
    await collector.send(
      ...wordyRun('old', 40, 'ancient'),
      ...wordyRun('middle', 10, 'stale'),
      ...wordyRun('new', 1, 'fresh'),
      metrics([sum('cumulative', 2), sum('delta', 1)]),
    );
    expect(await names()).toEqual(['old', 'middle', 'new']);
    expect(await totals()).toEqual([
      { name: 'cumulative', total: 130 },
      { name: 'delta', total: 240 },
    ]);
    const everything = await allViews(collector);
    for (const place of ['status', 'goal', 'answer', 'short', 'event', 'link', 'prompt', 'gate', 'log'])
      expect(everything).toContain(`stale ${place}`);
    expect(await collector.sql("SELECT reason FROM decisions WHERE run_name = 'middle' ORDER BY reason")).toEqual([
      { reason: 'stale' },
      { reason: 'stale gate' },
    ]);

    const add = async (...args: string[]) =>
      (await collector.cli('keys', 'add', '--data', collector.data, ...args)).stdout.trim();
    collector.key = acme = await add('--tenant', 'acme');
    await collector.send(...wordyRun('kept', 45, 'lasting'));
    collector.key = await add('--admin', '--ingest');
  });

  it('applies a new setting to stored rows, tenant by tenant', async () => {
    await asOwner(collector, (database) =>
      database.command(`
        INSERT INTO run_drift (tenant, start_time, run_id, analysis, expires, text_expires, distance, score, evidence)
        SELECT tenant, start_time, run_id, analysis, expires, text_expires, 0.25, 0.5, [goal] FROM run_rows FINAL`),
    );
    await restartWith(
      ...['--retention-days', '30', '--text-retention-days', '5'],
      ...['--tenant-retention', '{acme: {days: forever, text-days: 60}}'],
    );
    expect(await names()).toEqual(['kept', 'middle', 'new']);
    const everything = await allViews(collector);
    expect(everything).not.toMatch(/ancient|stale/);
    expect(everything).toContain('fresh link');
    expect(everything).toContain('lasting prompt');
    expect(JSON.stringify(await collector.api(`/runs/${traceId('middle')}`))).not.toContain('stale');
  });

  it('keeps the numbers, the labels and the verdicts of a run whose text has gone', async () => {
    const inMiddle = `trace_id = '${traceId('middle')}'`;
    expect(await collector.sql(`SELECT input_tokens, outcome, issues FROM runs WHERE ${inMiddle}`)).toMatchObject([
      { input_tokens: 100, outcome: 'error' },
    ]);
    const [{ attributes }] = await collector.sql(`SELECT attributes FROM spans WHERE ${inMiddle} AND name = 'root'`);
    expect(attributes['app.region']).toBe('eu-west-1');
    expect(await collector.sql("SELECT verdict, reason FROM decisions WHERE run_name = 'middle' ORDER BY 1")).toEqual([
      { verdict: 'allow', reason: '' },
      { verdict: 'deny', reason: '' },
    ]);
  });

  it('removes what has expired from the tables too', async () => {
    await expect.poll(() => tablesHolding(collector, 'stale'), { timeout: 60_000, interval: 500 }).toEqual([]);
    expect(await tablesHolding(collector, 'ancient')).toEqual([]);
    expect(await tablesHolding(collector, 'fresh')).toEqual(['records', 'run_drift', 'run_rows']);
  });

  it('measures a counter from its last expired point, and keeps no more than that', async () => {
    expect(await totals()).toEqual([
      { name: 'cumulative', total: 30 },
      { name: 'delta', total: 130 },
    ]);
    const expired = await asOwner(collector, (database) =>
      database.rows('SELECT name, value, attributes FROM metric_points WHERE expires <= now()'),
    );
    expect(expired).toEqual([{ name: 'cumulative', value: 100, attributes: {} }]);
  });

  it('counts a late span in a run whose text has gone, and keeps what came from that text', async () => {
    await collector.send(
      traces([span({ trace: 'middle', id: 'late', parent: 'root', at: daysAgo(0), attributes: chat(7, 1) })]),
    );
    expect(
      await collector.sql("SELECT input_tokens, offered_tools, drift_score, goal FROM runs WHERE name = 'middle'"),
    ).toEqual([{ input_tokens: 107, offered_tools: ['search'], drift_score: 0.5, goal: '' }]);
  });

  it('makes no run of a late span when the rest has just expired', async () => {
    await collector.send(...wordyRun('gone', 31, 'ancient'));
    await collector.send(
      traces([span({ trace: 'gone', id: 'late', parent: 'root', at: daysAgo(0), attributes: chat(7, 1) })]),
    );
    expect(await names()).toEqual(['kept', 'middle', 'new']);
  });

  it('hides text that arrives already expired, before any merge', async () => {
    await asOwner(collector, (database) => database.command('SYSTEM STOP MERGES'));
    await collector.send(...wordyRun('imported', 8, 'belated'));
    expect(await names()).toContain('imported');
    expect(await allViews(collector)).not.toContain('belated');
    expect(JSON.stringify(await collector.api(`/runs/${traceId('imported')}`))).not.toContain('belated');
  });

  it('lengthens the life of what is left, and brings nothing back', async () => {
    await restartWith();
    expect(await names()).toEqual(['kept', 'middle', 'imported', 'new']);
    expect((await totals())[0].total).toBe(30);
    const [{ years }] = await asOwner(collector, (database) =>
      database.rows<{ years: number[] }>(
        'SELECT groupUniqArray(toYear(expires)) AS years FROM records WHERE expires > now()',
      ),
    );
    expect(years).toEqual([2106]);
    collector.key = acme;
    expect(await names()).toEqual(['kept']);
  });
});
