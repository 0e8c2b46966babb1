import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { Run, RunKey } from '../../model/run.js';
import { HOUR_MS } from '../../model/time.js';
import { expiry, type Retention } from './expiry.js';
import {
  drainBlock,
  Flags,
  Labels,
  Lists,
  Optionals,
  Outcomes,
  Texts,
  Tuples,
  Wholes32,
  Wholes64,
  type BlankableColumn,
  type Fields,
} from './native-columns.js';
import { microseconds, TIME_TYPE, TokenFields } from './run-fields.js';
import { ReportLists } from './run-reports.js';
import { CallLists, SpendLists, ToolLists, TurnLists } from './run-work.js';

/** What the rows of one analysis share. */
export interface RunContext {
  tenant: string;
  /** The collector that analysed it, and so scores its drift. */
  collector: number;
  analyserVersion: number;
  recordCount: number;
  retention: Retention;
}

/** Orders the analyses of a run. */
export function analysisOf(analyserVersion: number, recordCount: number): number {
  return analyserVersion * 2 ** 32 + recordCount;
}

const EXPIRY_TYPE = "DateTime('UTC')";

/** Rows of `run_rows`, column by column. It keeps no run alive, and can be used again once it is drained. */
export class RunRows {
  private count = 0;

  private readonly key = {
    tenant: new Labels(),
    start_time: new Wholes64(TIME_TYPE),
    run_id: new Texts(),
    analysis: new Wholes64(),
    collector: new Wholes32(),
    superseded: new Flags(),
    expires: new Wholes32(EXPIRY_TYPE),
    text_expires: new Wholes32(EXPIRY_TYPE),
  };

  private readonly items = {
    traceId: new Texts(),
    idName: new Texts(),
    idValue: new Texts(),
    agent: new Labels(),
    offeredTool: new Labels(),
  };

  private readonly own = {
    trace_id: new Texts(),
    trace_ids: new Lists(this.items.traceId),
    name: new Labels(),
    service: new Labels(),
    environment: new Labels(),
    version: new Labels(),
    source: new Labels(),
    origin: new Labels(),
    session_id: new Texts(),
    user_id: new Texts(),
    ids: new Lists(new Tuples({ keys: this.items.idName, values: this.items.idValue }), 'Map(String, String)'),
    imported: new Flags(),
    outcome: new Outcomes(),
    outcome_reason: new Texts(),
    duration_us: new Wholes64(),
    span_count: new Wholes32(),
    model_call_count: new Wholes32(),
    unpriced_calls: new Wholes32(),
    tool_call_count: new Wholes32(),
    issues: new Wholes32(),
    cost_usd: new Optionals('Float64'),
    goal: new Texts(),
    answer: new Texts(),
    scorable: new Flags(),
    agents: new Lists(this.items.agent),
    offered_tools: new Lists(this.items.offeredTool),
  };

  private readonly tokens = new TokenFields();
  private readonly spend = new SpendLists();
  private readonly calls = new CallLists();
  private readonly tools = new ToolLists();
  private readonly turns = new TurnLists();
  private readonly reports = new ReportLists();

  private readonly content: Record<string, BlankableColumn> = {
    ...this.own,
    ...this.tokens.fields,
    ...this.spend.columns,
    ...this.calls.columns,
    ...this.tools.columns,
    ...this.turns.columns,
    ...this.reports.columns,
  };
  private readonly blankInTombstone = Object.values(this.content);
  readonly columns: Fields = { ...this.key, ...this.content };

  addRun(run: Run, context: RunContext): void {
    this.addKey(run.runId, run.startMs, context, false);
    this.addIds(run);
    this.addDescription(run);
    this.addTotals(run);
    this.spend.add(run);
    this.calls.add(run);
    this.tools.add(run);
    this.turns.add(run);
    this.reports.add(run);
  }

  /** Hides whatever an earlier analysis stored under this key. The views rely on its lists being empty. */
  addTombstone({ runId, startMs }: RunKey, context: RunContext): void {
    this.addKey(runId, startMs, context, true);
    for (const column of this.blankInTombstone) column.addBlank();
  }

  /** Writes the rows as one block of the Native format, and forgets them. */
  drain(out: ByteWriter): void {
    drainBlock(out, this.columns, this.count);
    this.count = 0;
  }

  private addKey(runId: string, startMs: number, context: RunContext, superseded: boolean): void {
    const { key } = this;
    this.count++;
    key.tenant.add(context.tenant);
    key.start_time.add(microseconds(startMs));
    key.run_id.add(runId);
    key.analysis.add(analysisOf(context.analyserVersion, context.recordCount));
    key.collector.add(context.collector);
    key.superseded.add(superseded);
    // A tombstone is dated at the start of its hour, and must outlast any row within that hour.
    key.expires.add(expiry(startMs + (superseded ? HOUR_MS : 0), context.retention.days));
    key.text_expires.add(expiry(startMs, context.retention.textDays));
  }

  private addIds({ runId, traceId, traceIds, sessionId, userId, ids }: Run): void {
    const { own, items } = this;
    own.trace_id.add(traceId === runId ? '' : traceId);
    if (traceIds.length === 1 && traceIds[0] === traceId) {
      own.trace_ids.add(0);
    } else {
      own.trace_ids.add(traceIds.length);
      for (const id of traceIds) items.traceId.add(id);
    }
    own.session_id.add(sessionId);
    own.user_id.add(userId);
    own.ids.add(ids.length);
    for (const [name, value] of ids) {
      items.idName.add(name);
      items.idValue.add(value);
    }
  }

  private addDescription(run: Run): void {
    const { own, items } = this;
    own.name.add(run.name);
    own.service.add(run.service);
    own.environment.add(run.environment);
    own.version.add(run.version);
    own.source.add(run.source);
    own.origin.add(run.origin);
    own.imported.add(run.imported);
    own.outcome.add(run.outcome);
    own.outcome_reason.add(run.outcomeReason);
    own.goal.add(run.goal);
    own.answer.add(run.answer);
    own.scorable.add(run.scorable);
    own.agents.add(run.agents.length);
    for (const agent of run.agents) items.agent.add(agent);
    own.offered_tools.add(run.offeredTools.length);
    for (const tool of run.offeredTools) items.offeredTool.add(tool);
  }

  private addTotals(run: Run): void {
    const { own } = this;
    own.duration_us.add(microseconds(run.durationMs));
    own.span_count.add(run.spanCount);
    own.model_call_count.add(run.modelCallCount);
    own.unpriced_calls.add(run.unpricedCalls);
    own.tool_call_count.add(run.toolCalls.length);
    own.issues.add(run.issues);
    own.cost_usd.add(run.usage.costUsd);
    this.tokens.add(run.usage);
  }
}
