import type { Decision } from '../../../model/facts.js';
import type { Verdict } from '../../../model/vocabulary.js';
import { decisionSpan, spanIdOf, type ImportedSpan } from '../span.js';
import { textIn, type AuditRow, type RunRecords } from './rows.js';

type Answer = Pick<Decision, 'verdict' | 'decidedBy' | 'reason' | 'waitMs'>;

const OPENINGS = new Set(['funnel.gate_opened', 'approval.gate_opened', 'executor.approval_requested']);
const CLOSINGS = new Set(['approval.gate_resolved', 'approval.changes_requested', 'executor.approval_response']);
/** The weightiest first. */
const VERDICTS = new Map<string | undefined, Verdict>([
  ['rejected', 'deny'],
  ['changes-requested', 'rewrite'],
  ['approved', 'allow'],
]);

/** A step for each time that a person was asked, lasting until the answer. */
export function approvalSpans(events: AuditRow[], parent: string, run: RunRecords): ImportedSpan[] {
  return events
    .filter((event) => OPENINGS.has(event.event_type))
    .map((opening) => {
      const answer = loggedAnswer(opening, run.audit) ?? queuedAnswer(opening, run);
      const decision: Decision = {
        kind: 'approval',
        policy: textIn(opening, 'gate_id') ? 'funnel' : 'executor',
        tool: textIn(opening, 'capability'),
        verdict: 'escalate',
        ...answer,
      };
      const span = decisionSpan(spanIdOf(opening.event_id), parent, opening.timestamp, decision, {
        agent: opening.agent_id,
      });
      // An answer with no time and no name must still outgrow the copy that was sent while it waited.
      return { ...span, attributes: { 'swarmkit.approval.answer': answer?.verdict } };
    });
}

function loggedAnswer(opening: AuditRow, audit: AuditRow[]): (Answer & Pick<Decision, 'scope'>) | undefined {
  const gateOf = (event: AuditRow): string | undefined => textIn(event, 'gate_id') ?? textIn(event, 'capability');
  const later = audit.filter((event) => event.timestamp > opening.timestamp && gateOf(event) === gateOf(opening));
  const closing = later.find(({ event_type }) => CLOSINGS.has(event_type) || event_type === opening.event_type);
  if (!closing || closing.event_type === opening.event_type) return undefined;
  const vote = later.findLast(
    (event) => event.event_type === 'approval.role_task_resolved' && event.timestamp <= closing.timestamp,
  );
  const { granted, approvers } = closing.payload;
  let status = textIn(closing, 'status') ?? 'changes-requested';
  if (typeof granted === 'boolean') status = granted ? 'approved' : 'rejected';
  const everyone = status === 'approved' && Array.isArray(approvers) ? approvers.join(', ') : '';
  return {
    verdict: VERDICTS.get(status) ?? 'unknown',
    scope: vote && textIn(vote, 'scope'),
    decidedBy: everyone || (vote && textIn(vote, 'identity')) || textIn(closing, 'responder'),
    reason: VERDICTS.has(status) ? vote && textIn(vote, 'comment') : status,
    waitMs: Math.round(closing.timestamp - opening.timestamp),
  };
}

/** `swarmkit review resolve` writes only to the review queue, and without a time. */
function queuedAnswer(opening: AuditRow, { reviews, job }: RunRecords): Answer | undefined {
  const [gate, artifact] = [textIn(opening, 'gate_id'), textIn(opening, 'artifact_ref')];
  const items = reviews.filter((item) => item.output.gate_id === gate && (!artifact || item.artifact_ref === artifact));
  for (const [status, verdict] of VERDICTS) {
    const votes = items.filter((item) => item.status === status);
    const lacksQuorum = verdict === 'allow' && job?.status === 'deferred' && votes.length < items.length;
    if (votes.length === 0 || lacksQuorum) continue;
    return {
      verdict,
      decidedBy: votes.map((vote) => vote.resolved_by).join(', ') || undefined,
      reason: votes[0].comment,
    };
  }
  return undefined;
}
