import { FILTERS, parseTime, type RunFilters } from '../model/api/filters.js';
import { Refusal } from '../model/errors.js';
import { LAST_TIME_NS } from '../model/limits.js';
import { isOneOf, OUTCOMES } from '../model/vocabulary.js';
import type { Params } from '../storage/database.js';
import { tenantCondition, type Reader } from './reader.js';

const LAST_TIME_MS = Number(LAST_TIME_NS / 1_000_000n);

/** Builds a WHERE clause and its parameters. It starts with the caller's tenants, so no read can forget them. */
export class Conditions {
  readonly params: Params;
  private readonly parts: string[];

  /** Conditions for parts of one query share their `params`. */
  constructor(reader: Reader, tenant?: string, params: Params = {}) {
    const scope = tenantCondition(reader);
    this.params = Object.assign(params, scope.params);
    this.parts = [scope.sql];
    this.equal('tenant', tenant);
  }

  get sql(): string {
    return this.parts.join('\n      AND ');
  }

  /** A placeholder for a value. */
  param(value: unknown, type = 'String'): string {
    const name = `p${Object.keys(this.params).length}`;
    this.params[name] = value;
    return `{${name}:${type}}`;
  }

  time(timeMs: number): string {
    const micros = Math.round(Math.max(0, Math.min(timeMs, LAST_TIME_MS)) * 1000);
    return `fromUnixTimestamp64Micro(${this.param(micros, 'Int64')}, 'UTC')`;
  }

  add(condition: string): this {
    this.parts.push(`(${condition})`);
    return this;
  }

  equal(column: string, value: string | undefined): this {
    return value === undefined ? this : this.add(`${column} = ${this.param(value)}`);
  }

  /** `list` holds some of the choices, between commas. */
  anyOf(column: string, list: string | undefined, choices: readonly string[]): this {
    if (list === undefined) return this;
    const values = list.split(',').map((value) => value.trim());
    const wrong = values.find((value) => !isOneOf(choices, value));
    if (wrong !== undefined)
      throw new Refusal('bad-request', `There is no ${column} "${wrong}". Choose from ${choices.join(', ')}.`);
    return this.add(`${column} IN ${this.param(values, 'Array(String)')}`);
  }

  period(column: string, { since, until }: Pick<RunFilters, 'since' | 'until'>): this {
    if (since !== undefined) this.add(`${column} >= ${this.time(parseTime(since))}`);
    if (until !== undefined) this.add(`${column} < ${this.time(parseTime(until))}`);
    return this;
  }

  /** True where any of the columns holds the text, in any case. */
  contains(columns: string[], text: string): string {
    const wanted = this.param(text);
    return columns.map((column) => `positionCaseInsensitiveUTF8(${column}, ${wanted}) > 0`).join(' OR ');
  }
}

const SEARCHED = [
  ...['goal', 'answer', 'name', 'outcome_reason', "arrayStringConcat(agents, '\\n')"],
  ...['session_id', 'user_id'],
];
/** A hex id matches only from its start, since a number such as 42 is somewhere in one of nine. */
const SEARCHED_IDS = ['run_id', 'trace_id'];

/** The view to read runs from, and the conditions that keep those which pass the filters. */
export function filteredRuns(
  reader: Reader,
  filters: RunFilters,
  params?: Params,
): { view: 'runs' | 'run_totals'; where: Conditions } {
  const where = new Conditions(reader, filters.tenant, params)
    .period('start_time', filters)
    .equal('environment', filters.environment)
    .equal('service', filters.service)
    .equal('name', filters.name)
    .equal('session_id', filters.session)
    .equal('user_id', filters.user)
    .anyOf('outcome', filters.outcome, OUTCOMES);
  if (filters.agent !== undefined) where.add(`has(agents, ${where.param(filters.agent)})`);
  if (filters.issues !== undefined) where.add(filters.issues ? 'issues > 0' : 'issues = 0');
  if (filters.drifted !== undefined) where.add(filters.drifted ? 'drifted' : 'NOT drifted');
  if (filters.text !== undefined) {
    const wanted = where.param(filters.text);
    const ids = SEARCHED_IDS.map(
      (id) =>
        `positionCaseInsensitiveUTF8(${id}, ${wanted}) BETWEEN 1 AND if(match(${id}, '[^0-9a-f-]'), length(${id}), 1)`,
    );
    where.add([where.contains(SEARCHED, filters.text), ...ids].join(' OR '));
  }
  return { view: filters.drifted === undefined ? 'run_totals' : 'runs', where };
}

/** Limits a view of runs' parts, such as `decisions`, to the runs that pass the filters. */
export function inFilteredRuns(where: Conditions, reader: Reader, filters: RunFilters): Conditions {
  const names = Object.keys(FILTERS) as (keyof RunFilters)[];
  if (names.every((name) => filters[name] === undefined)) return where;
  const runs = filteredRuns(reader, filters, where.params);
  return where.add(`(tenant, run_id) IN (SELECT tenant, run_id FROM ${runs.view} WHERE ${runs.where.sql})`);
}
