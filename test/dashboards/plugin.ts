// What Grafana and its ClickHouse plugin do to a query between the dashboard's JSON and the server.
import { expect } from 'vitest';
import { READER_LOGIN } from '../../storage/schema/script.js';
import type { TestCollector } from '../support/collector.js';

/** A variable that is left out is set to All. */
export interface View {
  from: number;
  to: number;
  variables?: Record<string, string>;
}

export interface Frame {
  types: Record<string, string>;
  rows: Record<string, any>[];
}

const CONDITIONAL = '$__conditionalAll(';

/** Like the plugin, this counts brackets and commas with no regard to quotes. */
function macroArguments(sql: string, start: number) {
  const found = [''];
  for (let at = start, depth = 0; depth > 0 || sql[at] !== ')'; at++) {
    if (at === sql.length) throw new Error(`a macro is not closed in: ${sql}`);
    depth += Number(sql[at] === '(') - Number(sql[at] === ')');
    if (sql[at] === ',' && depth === 0) found.push('');
    else found[found.length - 1] += sql[at];
  }
  return found;
}

const percentEncoded = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

function inBrowser(sql: string, variables: Record<string, string>): string {
  const start = sql.lastIndexOf(CONDITIONAL);
  if (start < 0) return sql.replace(/\$\{(\w+):percentencode\}/g, (_, name) => percentEncoded(variables[name] ?? ''));
  const given = macroArguments(sql, start + CONDITIONAL.length);
  expect(given).toEqual([expect.any(String), expect.stringMatching(/^ \$\w+$/)]);
  const chosen = variables[given[1].slice(2)] ? given[0] : '1=1';
  return inBrowser(sql.replace(`${CONDITIONAL}${given.join()})`, chosen), variables);
}

/** An alert's query gets this step alone. */
export function inBackend(sql: string, { from, to }: View) {
  const expanded = sql
    .replaceAll('$__fromTime_ms', `fromUnixTimestamp64Milli(${from})`)
    .replaceAll('$__toTime_ms', `fromUnixTimestamp64Milli(${to})`)
    .replaceAll('$__interval_s', String(Math.max(15, Math.round((to - from) / 120_000))));
  expect(expanded).not.toMatch(/\$[\w{]|\{\w+:\w+\}/);
  return expanded;
}

export const expand = (sql: string, view: View) => inBackend(inBrowser(sql, view.variables ?? {}), view);

/** Straight to ClickHouse as the read-only login, with the setting that the plugin always sends. */
export async function ask(collector: TestCollector, sql: string): Promise<Frame> {
  const response = await fetch(`${collector.sqlUrl}/?database=spanwake&default_format=JSON&max_execution_time=64`, {
    method: 'POST',
    headers: { authorization: `Basic ${btoa(`${READER_LOGIN}:${collector.readerPassword}`)}` },
    body: sql,
  });
  if (!response.ok) throw new Error(`${await response.text()}\n${sql}`);
  const { meta, data } = (await response.json()) as { meta: { name: string; type: string }[]; data: Frame['rows'] };
  const types = Object.fromEntries(meta.map(({ name, type }) => [name, type]));
  expect(Object.keys(types), 'the plugin refuses two columns of one name').toHaveLength(meta.length);
  return { types, rows: data };
}
