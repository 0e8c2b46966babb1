// The result that each kind of panel needs from the plugin.
import { expect } from 'vitest';
import type { TestCollector } from '../support/collector.js';
import { ask, expand, type Frame, type View } from './plugin.js';
import { targets } from './queries.js';

const NUMBER = /^(Nullable\()?(U?Int(8|16|32|64)|Float(32|64))\)?$/;
const TEXT = /^(Nullable\(|LowCardinality\()?String\)?$/;
const TIME = /^DateTime(64)?(\(.*\))?$/;
const TAGS = /^Array\(Tuple\(\s*key String,\s*value String\)\)$/;

const WATERFALL = {
  ...Object.fromEntries(['traceID', 'spanID', 'parentSpanID', 'serviceName', 'operationName'].map((id) => [id, TEXT])),
  startTime: /^Float64$/,
  duration: /^Float64$/,
  tags: TAGS,
  serviceTags: TAGS,
  statusCode: NUMBER,
};
const GRAPH: Record<string, Record<string, RegExp>> = {
  nodes: { id: TEXT, title: TEXT, mainstat: NUMBER, arc__failed: NUMBER, arc__succeeded: NUMBER },
  edges: { id: TEXT, source: TEXT, target: TEXT },
};

function checkShape({ name, panel, refId, format }: (typeof targets)[number], { types, rows }: Frame) {
  const { kind, columns } = panel;
  expect(format, name).toBe({ timeseries: 0, waterfall: 3 }[kind as string] ?? 1);
  const wanted =
    { waterfall: WATERFALL, graph: GRAPH[refId] }[kind as string] ??
    Object.fromEntries(columns.map(({ name, unit }) => [name, { text: TEXT, time: TIME }[unit as string] ?? NUMBER]));
  for (const [column, type] of Object.entries(wanted)) expect(types[column], `${name}: ${column}`).toMatch(type);
  if (columns.length > 0) expect(Object.keys(types), name).toEqual(Object.keys(wanted));
  if (kind === 'stat') expect(rows, name).toHaveLength(1);
  if (kind === 'timeseries') {
    const times = rows.map(({ time }) => time);
    expect(times, name).toEqual(times.toSorted());
    expect(new Set(rows.map(({ time, series }) => `${time} ${series}`)).size, name).toBe(rows.length);
  }
}

/** The rows of every panel whose name matches, each checked for its shape. */
export async function draw(collector: TestCollector, view: View, names = /./) {
  const drawn: Record<string, Frame['rows']> = {};
  for (const target of targets.filter(({ name }) => names.test(name))) {
    const frame = await ask(collector, expand(target.sql, view));
    checkShape(target, frame);
    drawn[target.name] = frame.rows;
  }
  return drawn;
}

export const sumOf = <Row>(rows: Row[], amount: (row: Row) => number | null | undefined) =>
  rows.reduce((sum, row) => sum + (amount(row) ?? 0), 0);
