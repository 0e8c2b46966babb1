import type { DriftAction, DriftVerdict } from '../../model/drift.js';
import { policyFor, type PolicySettings, verdictOn } from '../../processors/drift/policy.js';
import type { ScoredPart } from './messages.js';
import type { QueuedRun } from './queue.js';

export type JudgedPart = Omit<ScoredPart, 'goal'> & Omit<DriftVerdict, 'score'> & { action: DriftAction };

export interface JudgedRun {
  run: QueuedRun;
  /** The run as a whole, then its turns. Empty when there was no text. */
  parts: JudgedPart[];
  /** The parts that call for an action. */
  breaches: JudgedPart[];
}

/** Applies the thresholds. A run is as bad as its worst part: the one that is farthest above its own threshold. */
export function judge(run: QueuedRun, scored: ScoredPart[], settings: PolicySettings): JudgedRun {
  const judged = scored.map(({ goal, ...part }): JudgedPart => {
    const policy = policyFor({ service: run.service, topology: run.name, agent: part.agent }, settings);
    return { ...part, ...verdictOn(part, goal, policy), score: part.score, action: policy.action };
  });
  if (judged.length === 0) return { run, parts: [], breaches: [] };
  const turns = judged.filter(({ level }) => level === 'turn');
  const own = judged.find(({ level }) => level === 'run');
  // Without its steps, the run's answer says less than it does in the turn that gave it, with the same goal.
  const repeatsTurn =
    own &&
    own.distance !== null &&
    own.evidence?.kind !== 'action' &&
    turns.some(({ distance }) => distance === own.distance);
  const worst = (repeatsTurn ? turns : judged).reduce((a, b) =>
    b.score - b.threshold > a.score - a.threshold ? b : a,
  );
  const { spanId, timeMs, agent, distance } = own ?? judged[0];
  // Evidence in an answer names no span. It stays with the part that gave it, and does not move to the root.
  const evidence = worst.evidence && { ...worst.evidence, spanId: worst.evidence.spanId ?? worst.spanId };
  const whole: JudgedPart = { ...worst, level: 'run', spanId, timeMs, agent, distance, evidence };
  const driftedTurns = turns.filter(({ drifted }) => drifted);
  // A run that is still going has no root yet, and so no settled id.
  const breaches = driftedTurns.length > 0 || !whole.drifted || run.running ? driftedTurns : [whole];
  return { run, parts: [whole, ...turns], breaches };
}
