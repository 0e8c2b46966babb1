/** How long a tenant's data is kept. Unset means for ever. */
export interface Retention {
  days?: number;
  textDays?: number;
}

const NEVER = 0xffffffff;
const DAY_SECONDS = 86_400;

/** A row's expiry, as a DateTime. It counts from the row's own time. */
export function expiry(timeMs: number, days: number | undefined): number {
  return days === undefined ? NEVER : Math.min(NEVER, Math.ceil(timeMs / 1000 + days * DAY_SECONDS));
}
