import { Refusal } from '../errors.js';
import { DAY_MS, HOUR_MS } from '../time.js';

/** A list that is read a page at a time. Pass `next` back as `cursor`; it is absent on the last page. */
export interface Page<Item> {
  items: Item[];
  next?: string;
}

export interface Paging {
  limit: number;
  cursor?: string;
}

/** Which runs to read. They have these names as query parameters, as CLI options and as MCP arguments. */
export interface RunFilters {
  since?: string;
  until?: string;
  environment?: string;
  service?: string;
  name?: string;
  agent?: string;
  session?: string;
  user?: string;
  outcome?: string;
  drifted?: boolean;
  issues?: boolean;
  text?: string;
  tenant?: string;
}

/** What each filter's value is called in help (empty for a switch), and what it keeps. */
export const FILTERS: Record<keyof RunFilters, [placeholder: string, help: string]> = {
  since: ['TIME', 'from this time on: 30m, 12h, 7d, 2026-06-01 or 2026-06-01T10:00Z'],
  until: ['TIME', 'before this time'],
  environment: ['NAME', 'in this environment'],
  service: ['NAME', 'from this service'],
  name: ['NAME', 'of this topology, workflow or root agent'],
  agent: ['NAME', 'that this agent took part in'],
  session: ['ID', 'in this session'],
  user: ['ID', 'for this end user'],
  outcome: ['OUTCOME', 'running, completed, error, cancelled, waiting or unknown; several between commas'],
  drifted: ['', 'that drifted from their goal'],
  issues: ['', 'that had a failed gate, a denied tool call or an error'],
  text: ['TEXT', 'with this text in the goal, the answer, a name or an id, in any case'],
  tenant: ['NAME', 'of this tenant, where you may see several'],
};

/** The values that filters can take, commonest first. */
export type FilterChoices = Record<'environment' | 'service' | 'name' | 'agent' | 'tenant', string[]>;

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** An age, an ISO 8601 time (local, unless it has a zone) or milliseconds since the epoch, as the last of those. */
export function parseTime(text: string, nowMs = Date.now()): number {
  const age = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(text);
  if (age) return Math.max(0, Math.round(nowMs - Number(age[1]) * UNIT_MS[age[2]]));
  if (/^(0|\d{11,13})$/.test(text)) return Number(text);
  const [, day, clock = '00:00', zone = ''] = ISO_TIME.exec(text) ?? [];
  const timeMs = Date.parse(`${day}T${clock}${zone}`);
  // Date.parse would take 30 February for a day in March.
  if (!Number.isNaN(timeMs) && new Date(day).toISOString().startsWith(day)) return Math.max(0, timeMs);
  throw new Refusal(
    'bad-request',
    `"${text}" is not a time. Write it like 30m, 12h, 7d, 2026-06-01 or 2026-06-01T10:00Z.`,
  );
}
