import type { Change, DiffRow, DiffRun, DiffStep, DiffTotal, RunDiff } from '../../model/diff.js';
import {
  formatCost,
  formatCount,
  formatDuration,
  formatNumber,
  formatTime,
  plural,
  UNKNOWN,
} from '../../model/format.js';
import { bold, dim, green, plain, red, yellow, type Paint } from '../terminal/style.js';
import { table, type Column } from '../terminal/table.js';
import { oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';
import { dotted, withoutKind } from './cells.js';

const DEEPEST = 8;
/** Both values of a change go on one line when together they are no longer than this. */
const SHORT_CHANGE = 60;

const MARKS: Record<DiffRow['state'], [string, Paint]> = {
  same: [' ', plain],
  changed: ['~', yellow],
  removed: ['-', red],
  added: ['+', green],
};
const FORMATS: Record<DiffTotal['unit'], (value?: number) => string> = {
  ms: formatDuration,
  usd: formatCost,
  count: formatNumber,
  score: (value) => value?.toFixed(2) ?? UNKNOWN,
};
const TOTALS: Column<DiffTotal>[] = [
  { title: '', cell: ({ label }) => label },
  { title: 'A', right: true, cell: ({ unit, a }) => FORMATS[unit](a) },
  { title: 'B', right: true, cell: ({ unit, b }) => FORMATS[unit](b) },
  { title: 'CHANGE', right: true, cell: difference },
];

export function diffText({ a, b, changes, totals, counts, rows, omitted }: RunDiff): string {
  const tally = Object.entries(counts).map(([state, count]) => count > 0 && `${formatNumber(count)} ${state}`);
  const steps = [`${bold('Steps')}  ${dim(dotted(...tally))}`, ...rows.flatMap(rowLines), ...gap(omitted, 'more step')];
  return [
    `${heading('A', a)}\n${heading('B', b)}`,
    changes.flatMap((change) => changeLines(change, '  ')).join('\n'),
    table(TOTALS, totals, '  '),
    steps.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function heading(side: string, { runId, name, outcome, startMs }: DiffRun): string {
  return wrap(dotted(bold(oneLine(name)), outcome, formatTime(startMs), dim(oneLine(runId))), '  ', `${bold(side)} `);
}

function difference({ unit, a, b }: DiffTotal): string {
  if (a === undefined || b === undefined || FORMATS[unit](a) === FORMATS[unit](b)) return '';
  const sign = b > a ? '+' : '-';
  const percent = a > 0 && unit !== 'score' ? Math.round((Math.abs(b - a) / a) * 100) : 0;
  return `${sign}${FORMATS[unit](Math.abs(b - a))}${percent ? ` (${sign}${formatNumber(percent)}%)` : ''}`;
}

function gap(count: number | undefined, noun: string): string[] {
  return count ? [dim(`  … ${plural(count, noun)}`)] : [];
}

function rowLines({ state, depth, a, b, changes, skipped }: DiffRow): string[] {
  const [mark, paint] = MARKS[state];
  const sides = [a, b].filter((side) => side !== undefined);
  const figure = (read: (step: DiffStep) => string): string => [...new Set(sides.map(read))].join(' → ');
  const figures = dotted(
    figure(({ durationMs }) => formatDuration(durationMs)),
    sides.some(({ tokens }) => tokens) && `${figure(({ tokens }) => formatCount(tokens))} tokens`,
    sides.some(({ costUsd }) => costUsd) && figure(({ costUsd }) => formatCost(costUsd)),
  );
  const indent = '  '.repeat(Math.min(depth, DEEPEST));
  const title = paint(`${sides[0].kind} ${figure(({ label, kind }) => withoutKind(label, kind))}`);
  // The title already shows another name.
  const details = changes.filter((change) => change.a !== a?.label || change.b !== b?.label);
  return [
    ...gap(skipped, 'equal step'),
    wrap(`${title}  ${dim(figures)}`, `    ${indent}`, `${paint(mark)} ${indent}`),
    ...details.flatMap((change) => changeLines(change, `      ${indent}`)),
  ];
}

function changeLines({ field, a, b }: Change, indent: string): string[] {
  if (a === undefined && b === undefined) return [`${indent}${dim(`${field}: changed`)}`];
  const [before, after] = [a, b].map((text) => oneLine(text ?? '(none)'));
  const name = dim(`${field}:`);
  if (before.length + after.length <= SHORT_CHANGE) return [wrap(`${name} ${red(before)} → ${green(after)}`, indent)];
  const side = (mark: string, text: string, paint: Paint): string =>
    wrap(paint(text), `${indent}    `, `${indent}  ${paint(mark)} `);
  return [indent + name, side('A', before, red), side('B', after, green)];
}
