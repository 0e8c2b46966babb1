import { DECISION_KINDS, VERDICTS } from '../vocabulary.js';
import type { RunFilters } from './filters.js';
import type { RunRef } from './runs.js';

export const AUDIT_KINDS = [...DECISION_KINDS, 'drift'] as const;
export const AUDIT_VERDICTS = [...VERDICTS, 'drifted', 'on_goal'] as const;

/** Time and agent are those of the decision, and not of its run. */
export interface AuditFilters extends RunFilters {
  /** Any of `AUDIT_KINDS`, between commas. */
  kind?: string;
  /** Any of `AUDIT_VERDICTS`, between commas. */
  verdict?: string;
}

/** A decision or a drift check. GET /api/audit gives a `Page` of these, newest first. */
export interface AuditEntry extends RunRef {
  timeMs: number;
  runName: string;
  service: string;
  environment?: string;
  sessionId?: string;
  userId?: string;
  spanId: string;
  agent?: string;
  kind: (typeof AUDIT_KINDS)[number];
  policy?: string;
  /** For a drift check: `run` or `turn`. */
  scope?: string;
  tool?: string;
  verdict: (typeof AUDIT_VERDICTS)[number];
  reason?: string;
  decidedBy?: string;
  waitMs?: number;
  distance?: number;
  score?: number;
  threshold?: number;
}
