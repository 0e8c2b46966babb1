import { formatDuration } from '../../model/format.js';
import type { Finding, Run } from '../../model/run.js';
import { actorOf } from '../../model/step-names.js';

const LONG_MS = 5 * 60_000;

export function approvalWait({ decisions }: Run): Finding[] {
  return decisions
    .filter(({ kind, waitMs = 0 }) => kind === 'approval' && waitMs >= LONG_MS)
    .map(({ step, waitMs, tool, policy }) => {
      const about = `${tool ? ` of ${tool}` : ''}${policy ? ` (${policy})` : ''}`;
      const message = `${actorOf(step)} waited ${formatDuration(waitMs)} for approval${about}.`;
      return { type: 'approval_wait', step, message };
    });
}
