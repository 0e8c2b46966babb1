import type { Decision } from '../../../model/facts.js';
import type { NativeFields } from '../../../model/native-attributes.js';
import type { Verdict } from '../../../model/vocabulary.js';
import { decisionSpan, spanIdOf, splitFields, type ImportedEvent, type ImportedSpan } from '../span.js';
import { numberIn, textIn, type AuditRow } from './rows.js';

const LABELS = new Set(
  'event_id agent_id skill_id verdict policy_decision role trigger action gate_id status outcome scope identity tier op'.split(
    ' ',
  ),
);
/** A gate that asks for a revision has failed the text, as `fail` has. */
const GATE_VERDICTS = new Map<string | undefined, Verdict>([
  ['pass', 'allow'],
  ['fail', 'deny'],
  ['needs-revision', 'deny'],
  ['needs-review', 'deny'],
]);

const schemaGate = (verdict: Verdict): Decision => ({
  kind: 'gate',
  policy: 'output-schema',
  scope: 'output',
  verdict,
});
const filled = (list: unknown): list is unknown[] => Array.isArray(list) && list.length > 0;

/** Version 1.194 leaves the typed columns empty, so the payload stands in for them. */
function decisionOf(event: AuditRow): Decision | undefined {
  const { event_type: type, payload } = event;
  const reason = event.reasoning ?? event.policy_reason ?? textIn(event, 'reason');
  switch (type) {
    case 'decision.evaluated': {
      const verdict = GATE_VERDICTS.get(event.verdict ?? textIn(event, 'verdict')) ?? 'unknown';
      return { kind: 'gate', policy: event.skill_id ?? 'decision', scope: textIn(event, 'trigger'), verdict, reason };
    }
    case 'policy.denied':
    case 'trust.denied':
    case 'stage.denied':
      return { kind: 'policy', policy: type.split('.')[0], scope: textIn(event, 'action'), verdict: 'deny', reason };
    case 'output.validated':
      return schemaGate(payload.valid === false ? 'deny' : 'allow');
    case 'output.validation_failed':
    case 'output.schema_violation':
      return schemaGate('deny');
    case 'grounding.checked':
      return { kind: 'gate', policy: 'grounding', scope: 'output', verdict: payload.passed ? 'allow' : 'deny' };
    case 'funnel.advisory_completed': {
      const verdict = filled(payload.failed_layers) ? 'deny' : 'allow';
      return { kind: 'gate', policy: 'funnel', scope: 'output', verdict, reason: textIn(event, 'critique') };
    }
    default:
      return undefined;
  }
}

/** The steps that audit events stand for: gates, policy checks and memory writes. */
export function auditSpans(events: AuditRow[], parent: string): ImportedSpan[] {
  return events.flatMap((event): ImportedSpan[] => {
    const { event_id, event_type, timestamp, payload, agent_id: agent } = event;
    const spanId = spanIdOf(event_id);
    if (event_type === 'memory.written') {
      const fields: NativeFields = { kind: 'memory', memoryOperation: 'write', agent, input: payload };
      return [{ spanId, parentSpanId: parent, name: 'memory write', startMs: timestamp, endMs: timestamp, fields }];
    }
    const decision = decisionOf(event);
    const matched = [payload.flagged_items, payload.errors].find(filled)?.join('\n');
    return decision ? [decisionSpan(spanId, parent, timestamp, decision, { agent, matched })] : [];
  });
}

/** What the events say about the turn itself. */
export function auditFacts(events: AuditRow[]): NativeFields {
  const reportedDrift: NativeFields['reportedDrift'] = [];
  const incidents: NativeFields['incidents'] = [];
  for (const event of events) {
    const { event_type: type, timestamp: timeMs, payload } = event;
    const distance = numberIn(event, 'drift_score');
    if (type === 'intent.drift' && distance !== undefined) {
      const threshold = numberIn(event, 'threshold');
      reportedDrift.push({ source: 'swarmkit', distance, threshold, drifted: payload.exceeded === true });
      if (payload.action === 'nudge') incidents.push({ type: 'nudge', rule: 'intent drift', timeMs });
    }
    if (type === 'output.schema_reinvoke') incidents.push({ type: 'retry', rule: 'output-schema', timeMs });
    if (type === 'skill.gap') incidents.push({ type: 'refusal', rule: 'unknown tool', timeMs });
  }
  return { ...(reportedDrift.length > 0 && { reportedDrift }), ...(incidents.length > 0 && { incidents }) };
}

export function auditEvent({ event_type, timestamp, payload, ...columns }: AuditRow): ImportedEvent {
  const known = Object.entries(columns).filter(([key, value]) => value !== undefined && key !== 'topology_id');
  const fields = { ...payload, ...Object.fromEntries(known) };
  return { name: event_type, timeMs: timestamp, ...splitFields('swarmkit.audit.', fields, LABELS) };
}
