import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunDetail } from '../../model/api/run-detail.js';
import type { Explanation } from '../../model/why.js';
import { useApi, type Loaded } from '../api/client.js';
import { useArrivals } from '../api/use-arrivals.js';
import { LIVE_EVERY_MS } from '../api/use-list.js';
import { Inspector } from '../inspector/inspector.js';
import { ErrorBoundary } from '../shell/error-boundary.js';
import { useKeys } from '../shell/keys.js';
import { hereWith, setParams, useParams } from '../shell/url-state.js';
import { MarkedPassages } from '../text/text.js';
import { Pending } from '../ui/notice.js';
import { useSize } from '../ui/use-size.js';
import { Waterfall } from '../waterfall/waterfall.js';
import { Brief } from './brief.js';
import { CallGraph } from './call-graph.js';
import { CostTab } from './cost-tab.js';
import { DecisionsTab } from './decisions-tab.js';
import { DriftTab, useEvidence } from './drift-tab.js';
import { RunHeader } from './run-header.js';
import { RunContext, runPath, useRunView } from './run-view.js';
import { WhyTab } from './why-tab.js';

const TABS = {
  timeline: 'Timeline',
  why: 'Why',
  cost: 'Cost',
  graph: 'Call graph',
  drift: 'Drift',
  decisions: 'Decisions',
};
type Tab = keyof typeof TABS;
const TAB_NAMES = Object.keys(TABS) as Tab[];

/** A drift score, and spans that go to another collector, come with no word on the tail. */
const refreshInterval = (detail?: RunDetail): number =>
  detail?.run.outcome === 'running' || detail?.run.drift.state === 'pending' ? LIVE_EVERY_MS : 0;

export function RunPage({ id }: { id: string }): ReactNode {
  const { tenant } = useParams();
  const { data, error, mutate } = useApi<RunDetail>(runPath({ runId: id, tenant }), { refreshInterval });
  return data ? <Run detail={data} reload={() => mutate()} /> : <Pending error={error} />;
}

function useWhy({ run }: RunDetail): Loaded<Explanation> {
  const why = useApi<Explanation>(runPath(run, '/why'), { keepPreviousData: true, revalidateOnMount: false });
  useEffect(() => void why.mutate(), [run.runId, run.spanCount, run.outcome, run.drift.state]);
  return why;
}

function Run({ detail, reload }: { detail: RunDetail; reload: () => Promise<unknown> }): ReactNode {
  const view = useRunView(detail);
  const why = useWhy(detail);
  const evidence = useEvidence(detail);
  const params = useParams();
  const tab = TAB_NAMES.find((name) => name === params.tab) ?? 'timeline';
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [top, { height: topHeight }] = useSize();
  useArrivals(detail.run, reload);
  const turnTab = (by: number) => () =>
    setParams({ tab: TAB_NAMES.at((TAB_NAMES.indexOf(tab) + by) % TAB_NAMES.length) });
  useKeys({ '[': turnTab(-1), ']': turnTab(1) });

  const counts: Partial<Record<Tab, number>> = { decisions: detail.decisions.length, why: why.data?.problems.length };
  return (
    <RunContext value={view}>
      <MarkedPassages value={evidence}>
        <title>{`${detail.run.name} · Spanwake`}</title>
        <div className="run">
          <div className="scroller" ref={setScroller}>
            <div ref={top}>
              <RunHeader />
              <Brief why={why} />
            </div>
            <div className="row sub-tabs run-tabs">
              <nav className="tabs" aria-label="Views of the run">
                {TAB_NAMES.map((name) => (
                  <Link key={name} href={hereWith({ tab: name })} replace aria-current={name === tab && 'page'}>
                    {TABS[name]}
                    {Boolean(counts[name]) && <span className="count">{counts[name]}</span>}
                  </Link>
                ))}
              </nav>
            </div>
            <ErrorBoundary key={tab}>
              {tab === 'timeline' && topHeight > 0 && <Waterfall scroller={scroller} above={topHeight} />}
              {tab === 'why' && <WhyTab why={why} />}
              {tab === 'cost' && <CostTab />}
              {tab === 'graph' && <CallGraph />}
              {tab === 'drift' && <DriftTab />}
              {tab === 'decisions' && <DecisionsTab />}
            </ErrorBoundary>
          </div>
          <Inspector />
        </div>
      </MarkedPassages>
    </RunContext>
  );
}
