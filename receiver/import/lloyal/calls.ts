import { isObject } from '../../../model/json.js';
import { latest, type ImportedSpan } from '../span.js';
import type { Agent } from './agents.js';
import type { LloyalEvent } from './event.js';
import type { Tree } from './tree.js';

/** A run's tool calls, and the work that is written as a start and an end: retrievals and bare generations. */
export class Calls {
  private readonly tree: Tree;
  private readonly running = new Set<ImportedSpan>();
  /** A retry is dispatched again under the same call id, and stays one call. */
  private readonly retrying = new Map<string, ImportedSpan>();
  private readonly lastOf = new Map<string, ImportedSpan>();
  private readonly started: { event: LloyalEvent; span: ImportedSpan }[] = [];

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** The call that an event with no parent was written in. */
  runningCall(tool: string | undefined): ImportedSpan | undefined {
    return [...this.running].findLast((span) => span.fields.tool === tool);
  }

  dispatch(agent: Agent, event: LloyalEvent): void {
    const { tool = 'unknown', callId, args } = event;
    const key = `${agent.span.spanId} ${callId}`;
    const fields = { kind: 'tool' as const, tool, toolCallId: callId, input: args };
    const span = this.retrying.get(key) ?? this.tree.add(event, agent.span, tool, fields, 'args');
    this.retrying.delete(key);
    this.running.add(span);
    this.lastOf.set(`${agent.span.spanId} ${tool}`, span);
    this.tree.opened.set(event.traceId, span);
  }

  /** A result, an error or a retry. An error from a later hook has the pool as its parent. */
  settle(agent: Agent, event: LloyalEvent): void {
    const { type, result, error } = event;
    const enclosing = this.tree.enclosing(event);
    const span = enclosing?.fields.kind === 'tool' ? enclosing : this.lastOf.get(`${agent.span.spanId} ${event.tool}`);
    if (!span) return this.tree.log(agent.span, event);
    span.endMs = Math.max(span.endMs, event.ts);
    if (type === 'tool:retry') {
      this.retrying.set(`${agent.span.spanId} ${span.fields.toolCallId}`, span);
      return this.tree.log(span, event, { type: 'retry', waitMs: event.retryAfterMs });
    }
    this.running.delete(span);
    this.tree.extend(span, event, 'result', 'error');
    // Exhausted retries come as an ordinary result with an error in it.
    const failure = type === 'tool:error' ? (error ?? 'failed') : isObject(result) ? result.error : undefined;
    if (failure) span.error = typeof failure === 'string' ? failure : JSON.stringify(failure);
    span.fields.output ??= result;
    const part = { type: 'tool_call_response', id: span.fields.toolCallId, response: result ?? error };
    agent.unread.push({ role: 'tool', parts: [part] });
  }

  start(parent: ImportedSpan, event: LloyalEvent): ImportedSpan {
    const family = event.type.split(':')[0];
    const kind = family === 'generate' || family === 'diverge' ? 'model' : 'retrieval';
    const candidates = event.chunkCount ?? event.candidateCount;
    const retrieval = kind === 'retrieval' ? { candidates } : undefined;
    const fields = { kind, input: event.query, retrieval, callCount: event.attempts } as const;
    const span = this.tree.add(event, parent, family, fields, 'query');
    this.started.push({ event, span });
    this.tree.opened.set(event.traceId, span);
    return span;
  }

  end(parent: ImportedSpan, event: LloyalEvent): void {
    const span = this.takeStarted(event) ?? this.startFromEnd(parent, event);
    const { topResults, threshold, outputs, bestIdx } = event;
    this.tree.extend(span, event, 'topResults', 'output');
    if (span.fields.kind === 'model') {
      const best = Array.isArray(outputs) ? outputs[Number(bestIdx)] : undefined;
      Object.assign(span.fields, { output: event.output ?? best, outputTokens: event.tokenCount ?? event.totalTokens });
      return;
    }
    const topScore = latest((topResults ?? []).map(({ score }) => score));
    span.fields.retrieval = {
      candidates: event.totalScored ?? event.candidateCount ?? span.fields.retrieval?.candidates,
      admitted: event.selectedPassageCount ?? event.keptCount,
      topScore: Number.isFinite(topScore) ? topScore : undefined,
      threshold,
    };
    span.fields.documents = topResults?.map(({ file, heading, score, textPreview }) => ({
      id: [file, heading].filter(Boolean).join(' # '),
      text: textPreview,
      score,
    }));
  }

  /** Several may be under way. The right one began under the same parent, at the time that the end implies. */
  private takeStarted(end: LloyalEvent): ImportedSpan | undefined {
    const type = end.type.replace(/end$/, 'start');
    const gap = ({ event }: { event: LloyalEvent }): number => Math.abs(end.ts - (end.durationMs ?? 0) - event.ts);
    const [match] = this.started
      .filter(({ event }) => event.type === type && [event.traceId, event.parentTraceId].includes(end.parentTraceId))
      .sort((a, b) => gap(a) - gap(b));
    return match && this.started.splice(this.started.indexOf(match), 1)[0].span;
  }

  private startFromEnd(parent: ImportedSpan, { type, traceId, ts, durationMs = 0 }: LloyalEvent): ImportedSpan {
    this.start(parent, { type, traceId, ts: ts - durationMs });
    return this.started.pop()!.span;
  }
}
