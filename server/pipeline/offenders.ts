import { lastingCause } from '../../storage/failures.js';

/**
 * Does the work for all the items that it can be done for, by halving those that fail. Returns the others, each with
 * its cause. A fault that may pass is thrown, so the work must be safe to repeat.
 */
export async function allButOffenders<T>(items: T[], work: (items: T[]) => Promise<void>): Promise<Map<T, string>> {
  const offenders = new Map<T, string>();
  const attempt = async (some: T[], failedAlone = false): Promise<void> => {
    try {
      await work(some);
    } catch (error) {
      const cause = lastingCause(error);
      if (cause === undefined) throw error;
      if (some.length > 1) {
        await attempt(some.slice(0, some.length >> 1));
        await attempt(some.slice(some.length >> 1));
      } else if (failedAlone) offenders.set(some[0], cause);
      // Once more, because an upload that is cut off on its way looks like bad rows too.
      else await attempt(some, true);
    }
  };
  if (items.length > 0) await attempt(items);
  return offenders;
}
