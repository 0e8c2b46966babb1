import type { ReactNode } from 'react';
import type { SessionSummary } from '../../model/api/runs.js';
import { formatCount } from '../../model/format.js';
import { useList } from '../api/use-list.js';
import { sessionUrl } from '../shell/url-state.js';
import { ListBody } from '../ui/list-body.js';
import { Notice } from '../ui/notice.js';
import { Table, type Column } from '../ui/table.js';
import { When } from '../ui/when.js';
import { FilterBar, NothingMatches, useFilters } from './filter-bar.js';
import { OUTCOME, WORK } from './run-columns.js';
import { Problems } from './run-marks.js';

const COLUMNS: Column<SessionSummary>[] = [
  { title: 'Session', cell: (session) => <strong>{session.sessionId}</strong> },
  { title: 'Latest run', style: 'soft', cell: (session) => session.name },
  OUTCOME,
  { title: 'User', style: 'soft', cell: (session) => session.userId },
  { title: 'Tools used', style: 'wide faint', cell: ({ tools }) => tools.map(({ tool }) => tool).join(', ') },
  { title: 'Problems', cell: (session) => <Problems issues={session.issues} /> },
  { title: 'Turns', style: 'number', cell: (session) => formatCount(session.runs) },
  ...WORK,
  { title: 'Latest', style: 'number', cell: (session) => <When timeMs={session.lastMs} /> },
];

export function SessionsPage(): ReactNode {
  const filters = useFilters();
  const list = useList<SessionSummary>('/sessions', filters);
  const empty = Object.keys(filters).length ? (
    <NothingMatches filters={filters} />
  ) : (
    <Notice title="No sessions yet">
      Runs that share a <code>session.id</code> or a <code>gen_ai.conversation.id</code> appear here as one
      conversation.
    </Notice>
  );
  return (
    <>
      <FilterBar title="Sessions" />
      <ListBody list={list} empty={empty}>
        {(sessions) => (
          <Table
            label="Sessions"
            columns={COLUMNS}
            rows={sessions}
            keyOf={({ tenant, sessionId }) => `${tenant} ${sessionId}`}
            hrefOf={({ tenant, sessionId }) => sessionUrl(sessionId, tenant)}
          />
        )}
      </ListBody>
    </>
  );
}
