const FIRST_MS = 100;
const LONGEST_MS = 5000;

/** The pause before something that ended is started again. It doubles with each start that fails. */
export function restartDelayMs(failedStarts: number): number {
  return Math.min(LONGEST_MS, FIRST_MS * 2 ** failedStarts);
}
