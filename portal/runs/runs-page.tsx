import type { ReactNode } from 'react';
import type { RunCounts, RunSummary } from '../../model/api/runs.js';
import { formatNumber, plural } from '../../model/format.js';
import { useApi, withQuery } from '../api/client.js';
import { useList } from '../api/use-list.js';
import { runUrl, type Params } from '../shell/url-state.js';
import { ListBody } from '../ui/list-body.js';
import { Table } from '../ui/table.js';
import { Connect } from './connect.js';
import { FilterBar, NothingMatches, useFilters } from './filter-bar.js';
import { RUN_COLUMNS, runKey } from './run-columns.js';

/** Counting reads every run, so it is done less often than listing. */
const COUNT_EVERY_MS = 10_000;

function Counts({ filters }: { filters: Params }): ReactNode {
  const { data } = useApi<RunCounts>(withQuery('/totals', filters), {
    refreshInterval: COUNT_EVERY_MS,
    keepPreviousData: true,
  });
  return (
    <div className="row status-line">
      {data && (
        <span>
          {plural(data.runs, 'run')} · {formatNumber(data.failed)} failed · {formatNumber(data.withIssues)} with issues
          · {formatNumber(data.withDrift)} drifted
          {data.pending > 0 && ` · ${formatNumber(data.pending)} waiting for a drift score`}
        </span>
      )}
      <span className="row live push">Live</span>
    </div>
  );
}

export function RunsPage(): ReactNode {
  const filters = useFilters();
  const list = useList<RunSummary>('/runs', filters);
  // Rows that were kept from a filter that matched nothing do not mean that there are no runs.
  if (list.items?.length === 0 && !list.stale && Object.keys(filters).length === 0) return <Connect />;
  return (
    <>
      <FilterBar title="Runs" />
      <ListBody list={list} empty={<NothingMatches filters={filters} />}>
        {(runs) => (
          <Table label="Runs" columns={RUN_COLUMNS} rows={runs} keyOf={runKey} hrefOf={(run) => runUrl(run)} />
        )}
      </ListBody>
      {Boolean(list.items?.length) && !list.error && <Counts filters={filters} />}
    </>
  );
}
