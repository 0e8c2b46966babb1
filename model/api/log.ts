import type { Usage } from '../run.js';
import type { Kind, Verdict } from '../vocabulary.js';
import type { RunSummary } from './runs.js';

/** One thing that happened in a run. */
export interface LogEntry {
  /** From the run's start. */
  offsetMs: number;
  spanId: string;
  agent?: string;
  /** A kind of step, a kind of decision, a type of incident, `finding` or `drift`. */
  type: Kind | (string & {});
  /** The model, tool, gate or rule concerned; for an agent, `started` or `finished`. */
  subject: string;
  durationMs?: number;
  failed?: boolean;
  verdict?: Verdict;
  decidedBy?: string;
  /** An error's message, a decision's reason or a finding's sentence. */
  detail?: string;
  usage?: Usage;
}

/** GET /api/runs/:run/log */
export interface RunLog {
  run: RunSummary;
  entries: LogEntry[];
}
