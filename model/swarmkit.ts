/** Version 1.265 doubles the bracket before DENIED. */
const SKILL_FAILURE = /^\[skill:[^\]\n]*\]\]? (DENIED: )?([^\n]*)/;

/** SwarmKit marks no tool call as failed or refused, in its spans or its files. Only the start of the result tells. */
export function skillFailure(result: string): { denied: boolean; reason: string } | undefined {
  const [match, denied, reason] = SKILL_FAILURE.exec(result) ?? [];
  return match ? { denied: denied !== undefined, reason } : undefined;
}
