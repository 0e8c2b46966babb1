import type { NativeFields } from '../../../model/native-attributes.js';
import { latest, spanIdOf, type ImportedSpan } from '../span.js';
import { approvalSpans } from './approvals.js';
import { auditEvent, auditFacts, auditSpans } from './audit.js';
import { contentOf, type Prompt } from './prompt.js';
import type { RunRecords } from './rows.js';
import type { Turn, Turns } from './turns.js';
import { ownCalls, placeUsage } from './usage.js';

/** A turn, or the run itself. */
type Owner = Pick<Turn, 'spanId' | 'prompts' | 'events'> & { startMs?: number };

/** What SwarmKit sends a leader, in place of its task, when its workers report back. */
const REPORT_BACK = /^Original request: |"original_request": /;

/** Models whose weights are not published. */
const HOSTED_ONLY = /(?:^|\/)(?:gpt-\d|o\d\b|claude-|gemini-)/i;

/** The spans of a run's agents, with their model calls, gates and approvals. */
export function turnSpans(turns: Turns, run: RunRecords, rootId: string): ImportedSpan[] {
  const usage = placeUsage(run.trace, turns.all);
  const ends = endsOf(turns.all);
  const goals = new Map<string, string | undefined>();
  const failedTurn = run.job?.status === 'failed' ? turns.all.findLast((turn) => turn.endMs === undefined) : undefined;
  const below = (owner: Owner): ImportedSpan[] => {
    const calls = modelSpans(owner, usage);
    const checks = auditSpans(owner.events, owner.spanId);
    // Only a gate's verdict is logged. It began when its judge was asked.
    for (const check of checks)
      check.startMs = calls.find((call) => call.parentSpanId === check.spanId)?.startMs ?? check.startMs;
    return [...calls, ...checks, ...approvalSpans(owner.events, owner.spanId, run)];
  };

  const spans = turns.all.flatMap((turn): ImportedSpan[] => {
    const { spanId, agent, step, events } = turn;
    const asked = ownCalls(turn)[0]?.messages.findLast(({ role }) => role === 'user')?.text;
    if (turn.role === 'root' && run.job?.input) goals.set(agent, run.job.input);
    else if (asked && !(REPORT_BACK.test(asked) && goals.has(agent))) goals.set(agent, asked);
    const failed = turn === failedTurn && !turns.all.some((other) => other.startMs > turn.startMs);
    const span: ImportedSpan = {
      spanId,
      parentSpanId: turn.parent?.spanId ?? rootId,
      name: `agent.step.${agent}`,
      startMs: turn.startMs,
      endMs: Math.max(ends.get(turn)!, failed ? (run.job?.completed_at ?? 0) : 0),
      error: step?.error ?? (failed ? run.job?.error : undefined),
      fields: {
        kind: 'agent',
        agent,
        goal: asked || turn.role === 'root' ? goals.get(agent) : undefined,
        answer: answerOf(turn),
        provider: step?.provider,
        ...usage.get(turn),
        ...auditFacts(events),
      },
      attributes: {
        'swarmkit.agent.role': turn.role,
        'swarmkit.executor.kind': step?.executor_kind,
        'swarmkit.executor.ref': step?.executor_ref,
        'swarmkit.agent.forced_synthesis': step?.forced_synthesis || undefined,
      },
      events: events.map(auditEvent),
    };
    return [span, ...below(turn)];
  });
  const all = [...spans, ...below({ ...turns.loose, spanId: rootId })];
  for (const span of all) if (run.job?.usage_cost_usd || HOSTED_ONLY.test(span.fields.model ?? '')) priceByModel(span);
  return all;
}

/**
 * `llama-server` is also how SwarmKit reaches a gateway. Such a call is priced by its model's name, as on the wire, and
 * not taken for the user's own hardware. The job's cost alone cannot tell: it is 0 for one that failed or paused.
 */
function priceByModel(span: ImportedSpan): void {
  if (span.fields.provider !== 'llama-server') return;
  span.attributes = { ...span.attributes, 'swarmkit.model.endpoint_provider': span.fields.provider };
  span.fields.provider = undefined;
}

/** Gates run after a turn is logged as complete, and a turn that runs a batch of tasks is never logged so. */
function endsOf(turns: Turn[]): Map<Turn, number> {
  const ends = new Map<Turn, number>();
  for (const turn of turns.toReversed()) {
    const times = [...turn.events, ...turn.prompts.map(({ row }) => row)].map(({ timestamp }) => timestamp);
    const end = latest([turn.startMs, turn.endMs, ends.get(turn), ...times]);
    ends.set(turn, end);
    if (turn.parent && turn.parent.endMs === undefined) ends.set(turn.parent, latest([ends.get(turn.parent), end]));
  }
  return ends;
}

/** The last thing that the agent said, as rewritten for any gate. A turn that ends by calling a tool has no answer. */
function answerOf(turn: Turn): string | undefined {
  const last = turn.prompts.findLast((prompt) => prompt.purpose === 'revision') ?? ownCalls(turn).at(-1);
  return last?.toolUses.length === 0 ? last.answer : undefined;
}

/** Only a call's end is stored. It is taken to start at whatever its turn did last. */
function modelSpans({ spanId, startMs, prompts, events }: Owner, usage: Map<unknown, NativeFields>): ImportedSpan[] {
  return prompts.map((prompt: Prompt, index) => {
    const { span_id, timestamp, model, metadata, agent_id } = prompt.row;
    const before = [prompts[index - 1]?.row, events.findLast((event) => event.timestamp < timestamp)];
    const gate = events.find((event) => event.event_type === 'decision.evaluated' && event.timestamp >= timestamp);
    return {
      spanId: spanIdOf(span_id),
      parentSpanId: prompt.purpose === 'judge' && gate ? spanIdOf(gate.event_id) : spanId,
      name: `chat ${model ?? ''}`.trim(),
      startMs: startMs === undefined ? timestamp : latest([startMs, ...before.map((row) => row?.timestamp)]),
      endMs: timestamp,
      fields: {
        kind: 'model',
        agent: agent_id,
        ...contentOf(prompt),
        ...usage.get(prompt),
        model,
        provider: typeof metadata?.provider === 'string' ? metadata.provider : undefined,
      },
      attributes: { 'swarmkit.prompt.id': span_id, 'swarmkit.prompt.purpose': prompt.purpose },
    };
  });
}
