import type { PanelData, Unit } from '../../model/dashboard.js';
import { hueOf } from './colours.js';

export interface Series {
  name: string;
  hue: string;
  unit: Unit;
  /** One for each time. Null where nothing is known. */
  values: (number | null)[];
}

export interface SeriesSet {
  times: number[];
  series: Series[];
}

/** Lays a time series' rows on its whole grid of steps, whether they come as a column or as a row for each series. */
export function toSeries({ columns, rows, from, to, stepMs }: PanelData): SeriesSet {
  const first = Math.floor(from / stepMs) * stepMs;
  const times = Array.from({ length: Math.floor((to - first) / stepMs) + 1 }, (_, step) => first + step * stepMs);
  const byName = new Map<string, Series>();
  function put(name: string, unit: Unit, time: number, value: number | null): void {
    if (!byName.has(name))
      byName.set(name, { name, unit, hue: hueOf(name, byName.size), values: times.map(() => null) });
    const step = Math.floor((time - first) / stepMs);
    if (step >= 0 && step < times.length) byName.get(name)!.values[step] = value;
  }
  for (const [time, ...cells] of rows as number[][]) {
    if (columns[1].name === 'series') put(String(cells[0] ?? '') || 'unnamed', columns[2].unit, time, cells[1]);
    else cells.forEach((cell, index) => put(columns[index + 1].label, columns[index + 1].unit, time, cell));
  }
  return { times, series: [...byName.values()] };
}

/** Each series on top of those before it. */
export function stack(series: Series[]): Series['values'][] {
  const tops: number[] = [];
  return series.map(({ values }) =>
    values.map((value, step) => (value ? (tops[step] = value + (tops[step] ?? 0)) : null)),
  );
}
