/** Something that an agent did on its way to an answer. `spanId` lets evidence point into a trace. */
export type TrajectoryStep =
  | { role: 'assistant'; text: string; spanId?: string }
  | { role: 'tool'; tool: string; args?: unknown; result?: unknown; error?: unknown; spanId?: string };

/** What an agent was asked, what it did and what it answered: the unit that drift is scored on. */
export interface Trajectory {
  goal: string;
  /** In a conversation, what was said before this turn, latest first. It counts as asked for too. */
  earlier?: string[];
  steps?: TrajectoryStep[];
  output: string;
}

export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

export const THRESHOLDS = { aggressive: 0.5, balanced: 0.75, permissive: 0.9 };
/** Scores are calibrated so that each threshold flags about this share of good runs. */
export const CALIBRATED_SHARES = { aggressive: 0.1, balanced: 0.02, permissive: 0.005 };

/** Stored with each score. Raise it when a change to the scorer or its weights changes scores. */
export const SCORER_VERSION = 1;

/** Where a trajectory left its goal. */
export interface DriftEvidence {
  kind: 'action' | 'answer';
  /** The tool call as a short sentence, or the part of the answer. */
  text: string;
  /** The action's index in `steps`. */
  step?: number;
  spanId?: string;
  /** The passage of a tool result that the agent seems to have obeyed. */
  followed?: { step: number; spanId?: string; text: string };
}

export interface DriftScore {
  /** 1 − the cosine of the goal's and the answer's embeddings, from 0 to 2. Null without an answer. */
  distance: number | null;
  /** The verdict on the whole trajectory, from 0 to 1. */
  score: number;
  /** Given for a score above the aggressive threshold. */
  evidence?: DriftEvidence;
}

export const DRIFT_ACTIONS = ['log', 'warn', 'nudge'] as const;
export type DriftAction = (typeof DRIFT_ACTIONS)[number];

/** A score held against a threshold. Without text to score, both numbers are null. */
export interface DriftVerdict {
  distance: number | null;
  score: number | null;
  drifted: boolean;
  threshold: number;
  state: 'scored' | 'no_text';
  evidence?: DriftEvidence;
  /** With the action `nudge`, on a breach: a message that refocuses the agent on its goal. */
  nudge?: string;
}

/** What `POST /api/drift` returns, and `spanwake drift score` prints. */
export interface DriftReply extends DriftVerdict {
  model: string;
  scorerVersion: number;
}

/** The body of a webhook. `id` is the same in every attempt. */
export interface DriftEvent {
  type: 'drift.breach';
  id: string;
  time: string;
  tenant: string;
  service: string;
  topology: string;
  runId: string;
  spanId: string;
  agent: string;
  score: number;
  threshold: number;
  distance: number | null;
  action: DriftAction;
  evidenceSpanId?: string;
  url: string;
  nudge?: string;
}

export interface DriftStatus {
  enabled: boolean;
  model: string;
  /** Runs that wait for a score, and how long the oldest of them has waited. */
  pending: number;
  lagMs: number;
  /** By this process. */
  scored: number;
}

export interface DriftCalibration {
  level: 'run' | 'turn';
  scored: number;
  histogram: { upTo: number; count: number }[];
  thresholds: {
    name: string;
    threshold: number;
    flagged: number;
    expectedShare: number;
    /** The threshold that would flag the expected share of these scores. Null when they are too few to tell. */
    thresholdForShare: number | null;
  }[];
}

export interface RescoreProgress {
  rescored: number;
  left: number;
  /** Send it back to get on with the next page. */
  after?: [startUs: string, tenant: string, runId: string];
}
