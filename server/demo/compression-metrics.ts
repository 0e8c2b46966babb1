import { keyValues, nanoseconds } from './otlp.js';
import type { Stage } from './stage.js';

const DELTA = 1;
/** Each tool, what compresses its results, their usual size, and the usual percentage that is left. */
const COMPRESSED = [
  ['web_search', 'columnar', 9000, 55],
  ['fetch_page', 'headtail', 42_000, 24],
] as const;

/** SwarmKit's two metrics on the compression of tool results, for the calls of one scene. */
export function compressionMetrics({ spans, random }: Stage): object[] {
  const times = { startTimeUnixNano: nanoseconds(spans[0].startMs), timeUnixNano: nanoseconds(spans[0].endMs) };
  const saved: object[] = [];
  const ratios: object[] = [];
  for (const [tool, backend, usualBytes, usualPercent] of COMPRESSED) {
    const count = spans.filter(({ attributes }) => attributes['gen_ai.tool.name'] === tool).length;
    const ratio = random.near(usualPercent) / 100;
    const point = { ...times, attributes: keyValues({ tool_name: tool, backend }) };
    saved.push({ ...point, asInt: Math.round(count * random.near(usualBytes) * (1 - ratio)) });
    const buckets = { explicitBounds: [0, 5], bucketCounts: [0, count, 0] };
    ratios.push({ ...point, ...buckets, count, sum: count * ratio, min: ratio, max: ratio });
  }
  return [
    {
      name: 'swarmkit.compression.bytes_saved.total',
      unit: '1',
      sum: { aggregationTemporality: DELTA, isMonotonic: true, dataPoints: saved },
    },
    { name: 'swarmkit.compression.ratio', unit: '1', histogram: { aggregationTemporality: DELTA, dataPoints: ratios } },
  ];
}
