// What Claude Code and Codex share: each tells a session as log records, usually without a trace.
import { flagAttribute, textAttribute } from '../../model/attributes.js';
import { toMs, type TraceRecord } from '../../model/record.js';
import { verdictOf } from '../../model/verdict.js';

/**
 * Gives a log record its run. Where it names no turn, a prompt opens one, and the other records name their session:
 * the run analysis then sorts them into turns by time.
 */
export function placeInTurn({ facts, startNs }: TraceRecord): void {
  const { turnId, sessionId } = facts;
  if (turnId !== undefined || sessionId === undefined || facts.kind !== 'agent') {
    facts.runId ??= turnId ?? sessionId;
  } else {
    facts.runId ??= `${sessionId}.${Math.floor(toMs(startNs)).toString(36)}`;
    facts.joinId = sessionId;
  }
}

export function noteToolDecision({ facts, attributes }: TraceRecord): void {
  const [decision, source] = [
    textAttribute(attributes, 'decision'),
    textAttribute(attributes, 'source')?.toLowerCase(),
  ];
  facts.kind = 'approval';
  facts.decisions ??= [
    {
      kind: source?.startsWith('user') ? 'approval' : 'policy',
      verdict: verdictOf(decision),
      policy: 'tool_permission',
      reason: decision,
      decidedBy: source,
    },
  ];
  if (source === 'user_abort' || decision?.toLowerCase() === 'abort') facts.outcome ??= 'cancelled';
}

export function noteFailure({ facts, attributes }: TraceRecord, errorType: string): void {
  if (flagAttribute(attributes, 'success') === false) facts.errorType ??= errorType;
}
