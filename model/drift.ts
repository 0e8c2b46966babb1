/** Something that an agent did on its way to an answer. `spanId` lets evidence point into a trace. */
export type TrajectoryStep =
  | { role: 'assistant'; text: string; spanId?: string }
  | { role: 'tool'; tool: string; args?: unknown; result?: unknown; error?: unknown; spanId?: string };

/** What an agent was asked, what it did and what it answered: the unit that drift is scored on. */
export interface Trajectory {
  goal: string;
  steps?: TrajectoryStep[];
  output: string;
}
