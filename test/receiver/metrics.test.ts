import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { toProtobuf } from '../../bench/corpora/otlp.js';
import { useCollector } from '../support/collector.js';
import { metrics, nanos, T0 } from '../support/otlp.js';

const collector = useCollector(['--drift', 'false']);

describe('metrics', () => {
  const point = (start: number, time: number, more: object) => ({
    startTimeUnixNano: start && nanos(T0 + start),
    timeUnixNano: nanos(T0 + time),
    ...more,
  });
  const sum = (name: string, temporality: number, points: [number, number, number][], isMonotonic = true) => ({
    name,
    sum: {
      aggregationTemporality: temporality,
      isMonotonic,
      dataPoints: points.map(([start, time, asInt]) => point(start, time, { asInt })),
    },
  });
  const values = async (name: string, column = 'value') =>
    (await collector.sql(`SELECT ${column} AS x FROM metrics WHERE name = '${name}' ORDER BY time`)).map(({ x }) => x);

  test('sum(value) is the true total through restarts, resent points and any order', async () => {
    const HOUR = 3_600_000;
    const request = metrics([
      sum('restarts', 2, [
        [1, 30, 9],
        [1, 10, 5],
        [40, 50, 2],
        [1, 20, 5],
        [40, 2 * HOUR, 3],
      ]),
      sum('no start', 2, [
        [0, 10, 5],
        [0, 20, 8],
        [0, 30, 2],
      ]),
      sum('unknown start', 2, [
        [10, 10, 100],
        [10, 20, 104],
      ]),
      sum('delta', 1, [
        [1, 10, 5],
        [10, 20, 0],
        [20, 30, 5],
      ]),
      sum(
        'up and down',
        2,
        [
          [1, 10, 5],
          [1, 20, 2],
        ],
        false,
      ),
      {
        name: 'gauge',
        gauge: {
          dataPoints: [point(1, 10, { asDouble: 1.5 }), point(1, 20, { asDouble: 0 }), point(1, 30, { flags: 1 })],
        },
      },
    ]);
    await collector.send(request, toProtobuf(request));
    await collector.send(request);
    expect(await values('restarts')).toEqual([5, 0, 4, 2, 1]);
    expect(await values('no start')).toEqual([5, 3, 2]);
    expect(await values('unknown start')).toEqual([0, 4]);
    expect(await values('delta')).toEqual([5, 0, 5]);
    expect(await values('up and down')).toEqual([5, -3]);
    expect(await values('gauge')).toEqual([1.5, 0]);
  });

  test('distributions show what is new in each point', async () => {
    const cumulative = (dataPoints: object[]) => ({ aggregationTemporality: 2, dataPoints });
    await collector.send(
      metrics([
        {
          name: 'explicit',
          histogram: cumulative([
            point(1, 10, { count: 3, sum: 30, explicitBounds: [10], bucketCounts: [2, 1] }),
            point(1, 20, { count: 5, sum: 70, explicitBounds: [10], bucketCounts: [2, 3] }),
          ]),
        },
        {
          name: 'exponential',
          exponentialHistogram: cumulative([
            point(1, 10, {
              count: 3,
              scale: 1,
              positive: { offset: 0, bucketCounts: [1, 1] },
              negative: { offset: -1, bucketCounts: [1] },
            }),
            point(1, 20, {
              count: 6,
              scale: 0,
              zeroCount: 1,
              positive: { bucketCounts: [3, 1] },
              negative: { offset: -1, bucketCounts: [1] },
            }),
          ]),
        },
        {
          name: 'summary',
          summary: {
            dataPoints: [
              point(1, 10, { count: 2, sum: 8 }),
              point(1, 20, { count: 5, sum: 9, quantileValues: [{ quantile: 0.5, value: 1 }] }),
            ],
          },
        },
      ]),
    );
    expect(await values('explicit', '[count, sum]::Array(Float64) || bucket_counts::Array(Float64)')).toEqual([
      [3, 30, 2, 1],
      [2, 40, 0, 2],
    ]);
    expect((await values('exponential', 'bounds'))[1]).toEqual([-1, -0.5, 0, 1, 2, 4]);
    expect((await values('exponential', 'bucket_counts'))[1]).toEqual([0, 0, 1, 0, 1, 1, 0]);
    expect(await values('exponential', 'sum')).toEqual([null, null]);
    expect(await values('summary', '(count, value, length(quantiles))')).toEqual([
      [2, 8, 0],
      [3, 1, 1],
    ]);
  });

  test('a bad point is rejected alone', async () => {
    const points = [point(1, 10, { asInt: 1 }), point(1, 20, {}), { asInt: 1 }];
    const reply = await collector.post(
      '/v1/metrics',
      metrics([{ name: 'partly', gauge: { dataPoints: points } }, sum('unspecified', 0, [[1, 2, 3]])]),
    );
    expect(((await reply.json()) as any).partialSuccess.rejectedDataPoints).toBe('3');
    await collector.flush();
    expect(await values('partly')).toEqual([1]);
  });

  test("all eleven of SwarmKit's arrive when it posts every signal to one URL", async () => {
    const folder = join(import.meta.dirname, '../fixtures/recordings/swarmkit-serve');
    const bodies = readdirSync(folder)
      .filter((name) => name.endsWith('.pb'))
      .map((name) => readFileSync(join(folder, name)));
    for (const path of ['/', '/v1/traces/'])
      for (const body of bodies) expect((await collector.post(path, body)).status).toBe(200);
    await collector.flush();
    const totals = await collector.sql(
      "SELECT name, sum(value) AS total FROM metrics WHERE name LIKE 'swarmkit.%' GROUP BY name",
    );
    const [{ runs }] = await collector.sql("SELECT count() AS runs FROM runs WHERE source = 'swarmkit'");
    expect(totals).toHaveLength(11);
    expect(totals).toContainEqual({ name: 'swarmkit.runs.total', total: runs });
  });
});
