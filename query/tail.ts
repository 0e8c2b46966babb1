import { LRUCache } from 'lru-cache';
import { parseTime, type RunFilters } from '../model/api/filters.js';
import type { RunRef } from '../model/api/runs.js';
import { isEventId, WHOLE_RUN_FILTERS, type TailEvent } from '../model/api/tail.js';
import { Refusal } from '../model/errors.js';
import { hasUsage } from '../model/facts.js';
import type { Step } from '../model/step.js';
import { sumUsage } from '../model/usage.js';
import { hexSet } from '../storage/database.js';
import { unexpired } from '../storage/rows/expiry.js';
import { readStep, STEP_SELECT } from '../storage/columns/record-reader.js';
import { rowColumns } from '../storage/columns/spooled-columns.js';
import { RowReader } from '../storage/rows/row-reader.js';
import { Conditions, filteredRuns } from './conditions.js';
import { groupsOfRun } from './load-run.js';
import type { Reader } from './reader.js';

export type TailFilters = Omit<RunFilters, 'since' | 'until'> & { run?: RunRef };

const EVENTS_IN_BATCH = 20_000;
/** Stands after every record of a request. */
const LAST_ORDINAL = 99_999_999;

/** A place in one collector's arrivals, which moves on as it is read. */
export class Tail {
  private readonly reader: Reader;
  private readonly collector: number;
  private readonly filters: TailFilters;
  /** A sender that misses its acknowledgement sends the same spans again, soon after. */
  private readonly recent = new LRUCache<string, number>({ max: EVENTS_IN_BATCH });
  private arrival = 0;
  private ordinal = LAST_ORDINAL;

  /** `since` is an event's id, a time as the filters take it, or an arrival to start after. */
  constructor(reader: Reader, collector: number, filters: TailFilters, since: string | number) {
    this.reader = reader;
    this.collector = collector;
    this.filters = filters;
    if (typeof since === 'number') this.arrival = since;
    else if (isEventId(since)) this.resume(since);
    else this.arrival = arrivalBefore(since);
  }

  /** Resuming from this gives all that has not been read. */
  get id(): string {
    const digits = (value: number, length: number): string => String(value).padStart(length, '0');
    return `${digits(this.arrival, 16)}-${digits(this.ordinal, 8)}-${this.collector.toString(16)}`;
  }

  /** Batches of the events up to an arrival, through which everything must be stored. */
  async *readThrough(through: number): AsyncGenerator<TailEvent[]> {
    while (this.arrival < through || (this.arrival === through && this.ordinal < LAST_ORDINAL)) {
      const { events, full } = await this.readBatch(through);
      if (!full) [this.arrival, this.ordinal] = [through, LAST_ORDINAL];
      if (events.length > 0) yield events;
    }
  }

  private resume(id: string): void {
    const [, arrival, ordinal, collector] = /^(\d{16})-(\d{8})-([0-9a-f]{1,8})$/.exec(id) ?? [];
    if (!collector) throw new Refusal('bad-request', `"${id}" is not an event id. Give an event's id, or 0 to replay.`);
    if (parseInt(collector, 16) !== this.collector)
      throw new Refusal('bad-request', `The id ${id} is another collector's. Ask that one, or give 0 to replay.`);
    [this.arrival, this.ordinal] = [Number(arrival), Number(ordinal)];
  }

  private async readBatch(through: number): Promise<{ events: TailEvent[]; full: boolean }> {
    const where = await this.conditions(through);
    const query = `
      SELECT arrival, ordinal, tenant, ${STEP_SELECT}
      FROM records
      WHERE ${where.sql}
      ORDER BY arrival, ordinal
      LIMIT ${EVENTS_IN_BATCH}`;
    const row = new RowReader(await this.reader.database.rowBinary(query, where.params));
    const events: TailEvent[] = [];
    let count = 0;
    for (const columns = rowColumns(row); !row.done; count++) {
      [this.arrival, this.ordinal] = [row.whole64(), row.fixed32()];
      const tenant = row.text();
      const step = readStep(columns);
      const key = step.traceId + step.spanId + tenant;
      if (this.recent.get(key) === step.revision) continue;
      this.recent.set(key, step.revision);
      events.push(eventOf(this.id, tenant, step, this.filters.run?.runId));
    }
    return { events, full: count === EVENTS_IN_BATCH };
  }

  private async conditions(through: number): Promise<Conditions> {
    const { run, tenant, service, environment, agent } = this.filters;
    const where = new Conditions(this.reader, run?.tenant ?? tenant);
    const from = where.param(this.arrival, 'UInt64');
    where
      .add(`collector = ${where.param(this.collector, 'UInt32')}`)
      .add(`arrival BETWEEN ${from} AND ${where.param(through, 'UInt64')}`)
      .add(`arrival > ${from} OR ordinal > ${where.param(this.ordinal, 'UInt32')}`)
      .add(unexpired())
      .equal('service', service)
      .equal('environment', environment)
      .equal('agent', agent);
    const named = WHOLE_RUN_FILTERS.filter((name) => this.filters[name] !== undefined);
    if (named.length > 0) {
      const filters = Object.fromEntries(named.map((name) => [name, this.filters[name]]));
      const runs = filteredRuns(this.reader, { ...filters, tenant }, where.params);
      where.add(`(tenant, toString(trace_id)) IN
        (SELECT tenant, arrayJoin(trace_ids) FROM ${runs.view} WHERE ${runs.where.sql})`);
    }
    if (!run) return where;
    // Asked each time, because a run can gain traces.
    const groups = await groupsOfRun(this.reader.database, run.tenant, run.runId);
    return where.add(`trace_id IN ${hexSet(groups.flatMap((group) => group.traceIds))}`);
  }
}

/** The last arrival before a time, as the filters take it. */
export function arrivalBefore(time: string): number {
  return Math.max(0, parseTime(time) * 1000 - 1);
}

function eventOf(id: string, tenant: string, step: Step, followed?: string): TailEvent {
  return {
    id,
    tenant,
    service: step.service,
    environment: step.environment || undefined,
    signal: step.signal === 'log' ? 'log' : 'span',
    traceId: step.traceId || undefined,
    spanId: step.spanId,
    parentSpanId: step.parentSpanId || undefined,
    runId: step.runId ?? followed,
    timeMs: step.startMs,
    durationMs: step.durationMs,
    kind: step.kind,
    name: step.name,
    agent: step.agent,
    model: step.model,
    tool: step.tool,
    status: step.status,
    statusMessage: step.statusMessage || undefined,
    outcome: step.outcome,
    usage: hasUsage(step) ? sumUsage([{ usage: step }]) : undefined,
    decisions: step.decisions,
    incidents: step.incidents,
  };
}
