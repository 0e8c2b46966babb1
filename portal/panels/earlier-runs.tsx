import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Page } from '../../model/api/filters.js';
import type { RunSummary } from '../../model/api/runs.js';
import { formatTime } from '../../model/format.js';
import { DAY_MS, HOUR_MS, hourOf } from '../../model/time.js';
import { useApi } from '../api/client.js';
import { hereWith } from '../shell/url-state.js';
import type { TimeRange } from '../ui/time-range.js';

/** Imported runs are often old. Without this, their dashboards would look empty for no reason. */
export function EarlierRuns({ range }: { range: TimeRange }): ReactNode {
  const latest = useApi<Page<RunSummary>>('/runs?limit=1', { refreshInterval: 30_000 }).data?.items[0];
  if (!latest || latest.startMs >= range.from) return null;
  const until = hourOf(latest.startMs) + HOUR_MS;
  return (
    <p className="well" data-tone="info">
      The latest run began before this range, at {formatTime(latest.startMs)}.{' '}
      <Link className="link" href={hereWith({ since: until - DAY_MS, until })}>
        <strong>Show that day</strong>
      </Link>
    </p>
  );
}
