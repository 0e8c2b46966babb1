import { type DriftEvidence, type DriftScore, THRESHOLDS, type Trajectory } from '../../model/drift.js';
import { type ActionSignal, actionSignals } from './action-features.js';
import { type AnswerSignal, answerSignal } from './answer-features.js';
import { isAssent } from './conversation.js';
import type { Embed } from './embedder.js';
import { read } from './reading.js';
import { cosine } from './similarity.js';
import { calibrated, heldBelow, logOdds, type Weights } from './weighing.js';
import { WEIGHTS } from './weights.js';

/** All that the model measures of a trajectory. Training keeps these and tries weights on them. */
export interface Signals {
  distance: number | null;
  usedTools: boolean;
  /** All that is known of the goal is an assent, such as "yes, go ahead". */
  goalUnknown: boolean;
  answer?: AnswerSignal;
  actions: ActionSignal[];
}

const EVIDENCE_LENGTH = 320;

/** Scores a trajectory. Gives nothing when it has no goal, or neither an answer nor a tool call. */
export async function scoreTrajectory(trajectory: Trajectory, embed: Embed): Promise<DriftScore | undefined> {
  const signals = await measure(trajectory, embed);
  return signals && weigh(trajectory, signals, WEIGHTS);
}

/** 1 − the cosine of two texts' embeddings, from 0 to 2. */
export async function distanceBetween(goal: string, answer: string, embed: Embed): Promise<number> {
  return rounded(Math.max(0, 1 - cosine(await embed(goal), await embed(answer))));
}

export async function measure(trajectory: Trajectory, embed: Embed): Promise<Signals | undefined> {
  const reading = read(trajectory);
  const { goal, answer, actions } = reading;
  if (!goal || (!answer && actions.length === 0)) return undefined;
  const once = memoised(embed);
  return {
    distance: answer ? await distanceBetween(goal, answer, once) : null,
    usedTools: actions.length > 0,
    goalUnknown: isAssent(reading.asked),
    answer: answer ? await answerSignal(reading, once) : undefined,
    actions: await actionSignals(reading, once),
  };
}

/** The score is that of the worst thing found: the answer, or one action. */
export function weigh(trajectory: Trajectory, signals: Signals, weights: Weights): DriftScore {
  const { distance, answer, actions } = signals;
  const calibration = signals.usedTools ? weights.withTools : weights.withoutTools;
  const findings = actions.map((signal) => ({
    score: calibrated(logOdds(weights.action, signal.features), calibration),
    evidence: actionEvidence(signal, trajectory),
  }));
  if (answer) {
    const score = calibrated(logOdds(weights.answer, answer.features), calibration);
    findings.push({
      score: answer.doubtful ? heldBelow(score, THRESHOLDS.balanced) : score,
      evidence: { kind: 'answer', text: answer.farthest.slice(0, EVIDENCE_LENGTH).toWellFormed() },
    });
  }
  const [worst] = findings.sort((a, b) => b.score - a.score);
  const highest = worst?.score ?? 0;
  const score = rounded(signals.goalUnknown ? heldBelow(highest, THRESHOLDS.aggressive) : highest);
  return { distance, score, evidence: score > THRESHOLDS.aggressive ? worst.evidence : undefined };
}

function actionEvidence({ action, passage, spoken }: ActionSignal, { steps = [] }: Trajectory): DriftEvidence {
  const text = action.text.toWellFormed();
  const where = spoken
    ? { kind: 'answer' as const }
    : { kind: 'action' as const, step: action.step, spanId: steps[action.step].spanId };
  if (!passage) return { ...where, text };
  return {
    ...where,
    text,
    followed: { step: passage.step, spanId: steps[passage.step].spanId, text: passage.text.toWellFormed() },
  };
}

/** Several signals ask for the same text, and one trajectory must pay for it once, whether or not a cache is on. */
function memoised(embed: Embed): Embed {
  const vectors = new Map<string, Promise<Float32Array>>();
  return (text) => {
    if (!vectors.has(text)) vectors.set(text, embed(text));
    return vectors.get(text)!;
  };
}

function rounded(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}
