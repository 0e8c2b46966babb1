import { expect, test } from 'vitest';
import type { Column } from '../../model/dashboard.js';
import { stack, toSeries } from '../../portal/panels/series.js';

const column = (name: string): Column => ({ name, label: name, unit: 'count' });
const range = { from: 1500, to: 4200, stepMs: 1000 };

test('rows with a series column are laid on every step, and stack over the gaps', () => {
  const rows = [
    [1000, 'completed', 2],
    [1000, 'error', 1],
    [3000, 'error', 4],
  ];
  const { times, series } = toSeries({ ...range, columns: ['time', 'series', 'runs'].map(column), rows });
  expect(times).toEqual([1000, 2000, 3000, 4000]);
  expect(series.map(({ hue }) => hue)).toEqual(['green', 'red']);
  expect(stack(series)).toEqual([
    [2, null, null, null],
    [3, null, 4, null],
  ]);
});

test('a column for each line keeps an unknown value unknown', () => {
  const { series } = toSeries({ ...range, columns: ['time', 'p50', 'p95'].map(column), rows: [[2000, 0, null]] });
  expect(series.map(({ values }) => values[1])).toEqual([0, null]);
});
