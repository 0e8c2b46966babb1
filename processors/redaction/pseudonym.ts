import { createHash } from 'node:crypto';

/** Stands in for a run, session or user id that had to be masked. One mask for all would merge their runs. */
export function pseudonym(id: string): string {
  return `[REDACTED:${createHash('sha256').update(id).digest('hex').slice(0, 16)}]`;
}
