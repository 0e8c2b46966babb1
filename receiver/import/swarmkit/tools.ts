import { isObject } from '../../../model/json.js';
import { skillFailure } from '../../../model/swarmkit.js';
import { spanIdOf, type ImportedSpan } from '../span.js';
import { numberIn, type AuditRow, type TraceToolCall } from './rows.js';
import type { Turn, Turns } from './turns.js';

/**
 * The audit log knows who called a tool and when, but cuts its text short. The trace file has the text, but gives a
 * parallel agent's call to whichever step began last. Each call is made from both.
 */
export function toolSpans(turns: Turns, rootId: string): ImportedSpan[] {
  const unlogged = new Map<string, { call: TraceToolCall; turn: Turn; index: number; startMs: number }[]>();
  for (const turn of turns.all) {
    let startMs = turn.startMs;
    for (const [index, call] of (turn.step?.tool_calls ?? []).entries()) {
      if (!unlogged.has(call.tool_name)) unlogged.set(call.tool_name, []);
      unlogged.get(call.tool_name)!.push({ call, turn, index, startMs });
      startMs += call.duration_ms ?? 0;
    }
  }
  const logged = [...turns.all, { ...turns.loose, spanId: rootId }]
    .flatMap(({ events, spanId }) => events.filter(isToolCall).map((event) => ({ event, parent: spanId })))
    .sort((a, b) => a.event.timestamp - b.event.timestamp)
    .map(({ event, parent }) => {
      const tool = event.skill_id ?? 'unknown';
      const duration_ms = event.duration_ms ?? numberIn(event, 'duration_ms');
      // Both lists are in the order that the calls ended.
      const call = unlogged.get(tool)?.shift()?.call ?? { tool_name: tool, duration_ms, ...textOf(event) };
      const startMs = event.timestamp - (duration_ms ?? call.duration_ms ?? 0);
      return toolSpan(spanIdOf(event.event_id), parent, startMs, call, event);
    });
  const rest = [...unlogged.values()].flat();
  return [
    ...logged,
    ...rest.map(({ call, turn, index, startMs }) => toolSpan(spanIdOf(turn.spanId, index), turn.spanId, startMs, call)),
  ];
}

/** Older versions log a turn's first calls twice, the copy with `tools_called`. */
function isToolCall({ event_type, payload }: AuditRow): boolean {
  return event_type === 'skill.executed' && payload.tools_called === undefined;
}

function textOf({ payload: { inputs, outputs } }: AuditRow): Pick<TraceToolCall, 'arguments' | 'result'> {
  return {
    arguments: inputs,
    result: isObject(outputs) && typeof outputs.result === 'string' ? outputs.result : undefined,
  };
}

function toolSpan(
  spanId: string,
  parentSpanId: string,
  startMs: number,
  call: TraceToolCall,
  event?: AuditRow,
): ImportedSpan {
  const failure = skillFailure(call.result ?? '');
  const denied = event?.policy_decision === 'deny' || failure?.denied;
  const verdict = denied ? 'deny' : event?.policy_decision === 'allow' ? 'allow' : undefined;
  const reason = denied ? (event?.policy_reason ?? failure?.reason) : undefined;
  return {
    spanId,
    parentSpanId,
    name: `tool.call.${call.tool_name}`,
    startMs,
    endMs: startMs + (call.duration_ms ?? 0),
    error: call.error,
    status: failure && !denied ? 'error' : undefined,
    fields: {
      kind: 'tool',
      agent: event?.agent_id,
      tool: call.tool_name,
      input: call.arguments,
      output: call.result,
      decisions: verdict && [{ kind: 'policy', policy: call.tool_name, verdict, reason }],
    },
    attributes: { 'swarmkit.tool.result_length': call.result_length },
  };
}
