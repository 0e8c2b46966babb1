import type { Database } from './database.js';
import { mutate } from './mutation.js';
import { DAY_SECONDS, NEVER, type Retention, type RetentionPolicy } from './rows/expiry.js';

/** For each table, the time in seconds that its rows' expiry counts from, as when they are written. */
const EXPIRING: Record<string, { from: string; textFrom?: string }> = {
  records: { from: 'toFloat64(start_time)', textFrom: 'toFloat64(start_time)' },
  links: { from: 'toUInt32(hour) + 3600' },
  metric_points: { from: 'toFloat64(time)' },
  run_rows: { from: 'toFloat64(start_time) + superseded * 3600', textFrom: 'toFloat64(start_time)' },
  run_drift: { from: 'toFloat64(start_time)', textFrom: 'toFloat64(start_time)' },
};

/** Gives stored rows the expiry that they would get now. What has expired stays so: some of it is gone already. */
export async function applyRetention(database: Database, { usual, tenants }: RetentionPolicy): Promise<void> {
  // The usual period is first, where `indexOf` points for a tenant that is not listed.
  const seconds = (period: keyof Retention): number[] =>
    [usual, ...tenants.values()].map((retention) => Math.min(NEVER, (retention[period] ?? Infinity) * DAY_SECONDS));
  const params = { tenants: [...tenants.keys()], all: seconds('days'), text: seconds('textDays') };
  const expiry = (from: string, periods: string): string => `toDateTime(toUInt32(least(${NEVER},
    ceil(${from} + arrayElement({${periods}:Array(Float64)}, indexOf({tenants:Array(String)}, tenant) + 1)))), 'UTC')`;

  for (const [table, { from, textFrom }] of Object.entries(EXPIRING)) {
    const changes = [['expires', expiry(from, 'all')]];
    if (textFrom)
      changes.push(['text_expires', `if(text_expires > {now:UInt32}, ${expiry(textFrom, 'text')}, text_expires)`]);
    const update = `
      UPDATE ${changes.map(([column, value]) => `${column} = ${value}`).join(', ')}
      WHERE expires > {now:UInt32} AND (${changes.map(([column, value]) => `${column} != ${value}`).join(' OR ')})`;
    await mutate(database, table, update, { ...params, now: Math.floor(Date.now() / 1000) });
  }
}

/** Deletes the expired points of cumulative series, but for the last of each, which the next increase is measured from. */
export async function sweepCounters(database: Database): Promise<void> {
  const params = { now: Math.floor(Date.now() / 1000) };
  const expired = 'cumulative AND expires <= {now:UInt32}';
  const spent = `${expired} AND (tenant, series, start_time, time) NOT IN (
    SELECT tenant, series, start_time, max(time)
    FROM metric_points
    WHERE ${expired}
    GROUP BY tenant, series, start_time)`;
  const found = await database.rows(`SELECT 1 FROM metric_points WHERE ${spent} LIMIT 1`, params);
  if (found.length > 0) await mutate(database, 'metric_points', `DELETE WHERE ${spent}`, params);
}
