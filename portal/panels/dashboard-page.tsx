import { RefreshCw } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { DashboardInfo } from '../../model/dashboard.js';
import { useApi, withQuery } from '../api/client.js';
import { setParams, useParams } from '../shell/url-state.js';
import { IconButton } from '../ui/controls.js';
import { Notice, Pending } from '../ui/notice.js';
import { rangeOf, TimeRangePicker } from '../ui/time-range.js';
import { EarlierRuns } from './earlier-runs.js';
import { FilterSelect } from './filter-select.js';
import { Panel } from './panel.js';

const REFRESH_MS = 30_000;

/** The time that a moving range ends at. It stands still while the page is hidden. */
function useClock(): [now: number, refresh: () => void] {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setNow(Date.now()), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return [now, () => setNow(Date.now())];
}

export function DashboardPage({ id }: { id?: string }): ReactNode {
  const { data: dashboards, error } = useApi<DashboardInfo[]>('/dashboards');
  const params = useParams();
  const [now, refresh] = useClock();
  if (!dashboards) return <Pending error={error} />;
  const dashboard = id ? dashboards.find((one) => one.id === id) : dashboards[0];
  if (!dashboard) return <Notice title="No such dashboard">There is no dashboard named “{id}”.</Notice>;

  const range = rangeOf(params, now);
  const filters = Object.fromEntries(dashboard.filters.map(({ name }) => [name, params[name]]));
  return (
    <>
      <title>{`${dashboard.title} · Spanwake`}</title>
      <div className="row sub-tabs">
        <nav className="tabs" aria-label="Dashboards">
          {dashboards.map((one) => (
            <Link
              key={one.id}
              href={withQuery(`/dashboards/${one.id}`, params)}
              aria-current={one === dashboard && 'page'}
            >
              {one.title}
            </Link>
          ))}
        </nav>
      </div>
      <div className="scroller dashboard" tabIndex={0} role="group" aria-label="Panels">
        <div className="padded stack">
          <div className="row wrap heading">
            <div>
              <h1>{dashboard.title}</h1>
              <p className="faint">{dashboard.question}</p>
            </div>
            <div className="row wrap push">
              {dashboard.filters.map(({ name, label }) => (
                <FilterSelect
                  key={name}
                  filter={name}
                  label={label}
                  range={range}
                  value={params[name]}
                  onChange={(value) => setParams({ [name]: value })}
                />
              ))}
              <TimeRangePicker required />
              <IconButton icon={RefreshCw} label="Refresh" onClick={refresh} />
            </div>
          </div>
          <EarlierRuns range={range} />
          <div className="panels" key={dashboard.id}>
            {dashboard.panels.map((panel) => (
              <Panel key={panel.id} dashboard={dashboard.id} panel={panel} query={{ ...range, ...filters }} />
            ))}
          </div>
        </div>
      </div>
    </>
  );
}
