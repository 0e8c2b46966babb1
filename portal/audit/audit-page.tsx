import type { ReactNode } from 'react';
import { AUDIT_KINDS, AUDIT_VERDICTS, type AuditEntry } from '../../model/api/audit.js';
import { formatDuration, formatTime } from '../../model/format.js';
import { useList } from '../api/use-list.js';
import { FilterBar, NothingMatches, useFilters } from '../runs/filter-bar.js';
import { runUrl, setParams } from '../shell/url-state.js';
import { DriftBadge, StateBadge } from '../ui/badge.js';
import { Select } from '../ui/controls.js';
import { ListBody } from '../ui/list-body.js';
import { Notice } from '../ui/notice.js';
import { Table, type Column } from '../ui/table.js';

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'Time', style: 'faint mono', cell: (entry) => formatTime(entry.timeMs) },
  {
    title: 'Verdict',
    cell: ({ verdict }) =>
      verdict === 'drifted' || verdict === 'on_goal' ? (
        <DriftBadge drifted={verdict === 'drifted'} />
      ) : (
        <StateBadge state={verdict} />
      ),
  },
  { title: 'Kind', style: 'soft', cell: (entry) => entry.kind },
  { title: 'Policy', cell: (entry) => entry.policy ?? <span className="faint">{entry.scope}</span> },
  { title: 'Tool', style: 'soft', cell: (entry) => entry.tool },
  {
    title: 'Reason',
    style: 'wide wraps',
    cell: (entry) => <bdi className={entry.verdict === 'on_goal' ? 'faint' : undefined}>{entry.reason}</bdi>,
  },
  {
    title: 'Decided by',
    style: 'soft',
    cell: ({ decidedBy, waitMs }) => (
      <>
        {decidedBy} {waitMs !== undefined && <span className="faint">after {formatDuration(waitMs)}</span>}
      </>
    ),
  },
  { title: 'Agent', style: 'soft', cell: (entry) => entry.agent },
  { title: 'Run', links: true, cell: (entry) => <strong>{entry.runName}</strong> },
];

export function AuditPage(): ReactNode {
  const filters = useFilters('kind', 'verdict');
  const list = useList<AuditEntry>('/audit', filters);
  const empty = Object.keys(filters).length ? (
    <NothingMatches filters={filters} />
  ) : (
    <Notice title="No decisions yet">Gates, policies, guardrails, approvals and drift checks appear here.</Notice>
  );
  const verdicts = AUDIT_VERDICTS.map((verdict) => [verdict, verdict.replace('_', ' ')] as const);
  return (
    <>
      <FilterBar title="Audit" search="Search policies, tools and reasons">
        <Select label="Kind" choices={AUDIT_KINDS} value={filters.kind} onChange={(kind) => setParams({ kind })} />
        <Select
          label="Verdict"
          choices={verdicts}
          value={filters.verdict}
          onChange={(verdict) => setParams({ verdict })}
        />
      </FilterBar>
      <ListBody list={list} empty={empty}>
        {(entries) => (
          <Table
            label="Audit"
            columns={COLUMNS}
            rows={entries}
            hrefOf={(entry) => runUrl(entry, { span: entry.spanId })}
          />
        )}
      </ListBody>
    </>
  );
}
