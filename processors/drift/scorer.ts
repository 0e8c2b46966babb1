import { type DriftEvidence, type DriftScore, THRESHOLDS, type Trajectory } from '../../model/drift.js';
import { type ActionSignal, actionSignals } from './action-features.js';
import { type AnswerSignal, answerSignal } from './answer-features.js';
import { isAssent } from './conversation.js';
import type { Embed } from './embedder.js';
import { read } from './reading.js';
import { cosine } from './similarity.js';
import { calibrated, heldBelow, logOdds, type Models, type Weights } from './weighing.js';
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

interface Candidate {
  odds: number;
  doubtful?: boolean;
  evidence: DriftEvidence;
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

/** Each thing that could be drift, with its log-odds: the answer, its later parts, and the suspect actions. */
export function candidatesIn(trajectory: Trajectory, { answer, actions }: Signals, models: Models): Candidate[] {
  const candidates: Candidate[] = actions.map((signal) => ({
    odds: logOdds(models.action, signal.features),
    evidence: actionEvidence(signal, trajectory),
  }));
  if (!answer) return candidates;
  const inAnswer = (odds: number, text: string): Candidate => ({
    odds,
    doubtful: answer.doubtful,
    evidence: { kind: 'answer', text: text.slice(0, EVIDENCE_LENGTH).toWellFormed() },
  });
  return [
    ...candidates,
    inAnswer(logOdds(models.answer, answer.features), answer.farthest),
    ...answer.laterParts.map(({ features, text }) => inAnswer(logOdds(models.laterPart, features), text)),
  ];
}

/** The score is that of the worst candidate. */
export function weigh(trajectory: Trajectory, signals: Signals, weights: Weights): DriftScore {
  const calibration = signals.usedTools ? weights.withTools : weights.withoutTools;
  const [worst] = candidatesIn(trajectory, signals, weights)
    .map(({ odds, doubtful, evidence }) => {
      const score = calibrated(odds, calibration);
      if (signals.goalUnknown) return { score: heldBelow(score, THRESHOLDS.aggressive), evidence };
      return { score: doubtful ? heldBelow(score, THRESHOLDS.balanced) : score, evidence };
    })
    .sort((a, b) => b.score - a.score);
  const score = rounded(worst?.score ?? 0);
  return { distance: signals.distance, score, evidence: score > THRESHOLDS.aggressive ? worst.evidence : undefined };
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
