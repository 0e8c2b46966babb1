import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Page } from '../../model/api/filters.js';
import type { RunSummary } from '../../model/api/runs.js';
import { useApi, withQuery } from '../api/client.js';
import { COST, DURATION, GOAL, NAME, OUTCOME, runKey, STARTED } from '../runs/run-columns.js';
import { focusRow } from '../shell/keys.js';
import { SearchField } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { Notice, Pending } from '../ui/notice.js';
import { Table } from '../ui/table.js';

function moveWithArrows(event: KeyboardEvent): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  focusRow(by, event.currentTarget);
}

/** Offers runs of the same name first, and among them those with the same goal, since those are the ones that line up. */
export function ComparePicker({ run, onClose }: { run: RunSummary; onClose: () => void }): ReactNode {
  const { tenant, runId, name } = run;
  const [text, setText] = useState('');
  const useRuns = (filters: object): ReturnType<typeof useApi<Page<RunSummary>>> =>
    useApi(withQuery('/runs', { tenant, text, limit: 40, ...filters }), { keepPreviousData: true });
  const [alike, any] = [useRuns({ name }), useRuns({})];
  const others = alike.data && any.data && [...alike.data.items, ...any.data.items.filter((one) => one.name !== name)];
  // A list cuts long goals short.
  const sameGoal = ({ goal }: RunSummary): number => Number(goal?.slice(0, 200) === run.goal?.slice(0, 200));
  const offered = others?.filter((one) => one.runId !== runId).sort((a, b) => sameGoal(b) - sameGoal(a));
  return (
    <Dialog title="Compare with…" onClose={onClose}>
      <div className="picker" onKeyDown={moveWithArrows}>
        <div className="row toolbar">
          <SearchField label="Search goals, answers and ids" value={text} onChange={setText} />
        </div>
        {!offered && <Pending error={alike.error ?? any.error} />}
        {offered?.length === 0 && <Notice title="No other run matches" />}
        {Boolean(offered?.length) && (
          <Table<RunSummary>
            label="Other runs"
            columns={[NAME, OUTCOME, GOAL, DURATION, COST, STARTED]}
            rows={offered!}
            keyOf={runKey}
            hrefOf={(other) => withQuery('/compare', { a: runId, b: other.runId, tenant })}
          />
        )}
      </div>
    </Dialog>
  );
}
