import uPlot from 'uplot';
import type { PanelData, Unit } from '../../model/dashboard.js';
import { DAY_MS } from '../../model/time.js';
import { formatRoundCost, ROUND_DURATIONS_MS, withoutZeros } from '../text/format.js';
import { formatValue } from './cell.js';
import { resolveColour } from './colours.js';
import { stack, type Series } from './series.js';

const TICK_STEPS: Partial<Record<Unit, number[]>> = {
  count: Array.from({ length: 15 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat(),
  bytes: Array.from({ length: 50 }, (_, power) => 2 ** power),
  ms: ROUND_DURATIONS_MS,
};
const CLOCK = new Intl.DateTimeFormat('en', { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const SECONDS = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });
const MONTH = new Intl.DateTimeFormat('en', { month: 'short', year: 'numeric' });

function timeLabel(time: number, spacingMs: number): string {
  if (spacingMs >= 28 * DAY_MS) return MONTH.format(time);
  if (spacingMs < 60_000) return SECONDS.format(time);
  const clock = CLOCK.format(time);
  return spacingMs >= DAY_MS || clock === '00:00' ? DAY.format(time) : clock;
}

function valueLabel(value: number, unit: Unit): string {
  if (value === 0) return '0';
  return unit === 'usd' ? formatRoundCost(value) : withoutZeros(formatValue(value, unit));
}

function barOf({ hue }: Series): uPlot.Series {
  const paths = uPlot.paths.bars!({ size: [0.8, 40], align: 1 });
  return { fill: resolveColour(hue), width: 0, paths, points: { show: false } };
}

/** Steps with nothing in them are bridged, and dots show where the data is while it is sparse. */
function lineOf({ hue, values }: Series): uPlot.Series {
  const colour = resolveColour(hue);
  const sparse = values.filter((value) => value !== null).length < 30;
  return { stroke: colour, width: 1.5, spanGaps: true, points: { show: sparse, size: 4.5, fill: colour } };
}

/** What uPlot needs to draw the series. The tallest of a stack is drawn first, so that the others cover its foot. */
export function chartOf(
  { stepMs }: PanelData,
  times: number[],
  series: Series[],
  stacked: boolean,
): [Omit<uPlot.Options, 'width' | 'height'>, uPlot.AlignedData] {
  const unit = series[0]?.unit ?? 'number';
  const axis: uPlot.Axis = { stroke: resolveColour('text-faint'), font: '11px Inter', ticks: { show: false }, gap: 6 };
  const options: Omit<uPlot.Options, 'width' | 'height'> = {
    ms: 1,
    legend: { show: false },
    padding: [8, 22, 0, 0],
    cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 6 } },
    scales: {
      x: { range: [times[0], times.at(-1)! + stepMs] },
      y: { range: (_, least, most) => [Math.min(least ?? 0, 0), most ? most * 1.08 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        space: 76,
        grid: { show: false },
        values: (_, ticks, _axis, _space, spacing) => ticks.map((tick) => timeLabel(tick, spacing)),
      },
      {
        ...axis,
        size: 56,
        space: 28,
        grid: { stroke: resolveColour('line'), width: 1 },
        ...(unit in TICK_STEPS && { incrs: TICK_STEPS[unit] }),
        values: (_, ticks) => ticks.map((tick) => valueLabel(tick, unit)),
      },
    ],
    series: [{}, ...(stacked ? series.map(barOf).reverse() : series.map(lineOf))],
  };
  return [options, [times, ...(stacked ? stack(series).reverse() : series.map(({ values }) => values))]];
}
