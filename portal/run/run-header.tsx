import { GitCompareArrows } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { clip, formatNumber, formatTime } from '../../model/format.js';
import { withQuery } from '../api/client.js';
import { ComparePicker } from '../compare/compare-picker.js';
import { workFigures } from '../runs/work-figures.js';
import { useKeys } from '../shell/keys.js';
import { sessionUrl } from '../shell/url-state.js';
import { formatScore } from '../text/format.js';
import { DriftBadge, StateBadge } from '../ui/badge.js';
import { CopyButton } from '../ui/controls.js';
import { Figures } from '../ui/facts.js';
import { useRun } from './run-view.js';

function Alarming({ tone, children }: { tone: string | false; children: ReactNode }): ReactNode {
  return (
    <span className={tone ? 'ink' : undefined} data-tone={tone || undefined}>
      {children}
    </span>
  );
}

export function RunHeader(): ReactNode {
  const { run } = useRun().detail;
  const { drift } = run;
  const [comparing, setComparing] = useState(false);
  useKeys({ c: () => setComparing(true) });
  const score = <Alarming tone={drift.drifted && 'warn'}>{formatScore(drift.score)}</Alarming>;
  return (
    <div className="run-header">
      <div className="row">
        <h1 className="clip">{run.name}</h1>
        <StateBadge state={run.outcome} />
        {drift.drifted && <DriftBadge drifted />}
        <span className="clip faint" title={run.outcomeReason}>
          {run.outcomeReason}
        </span>
        <button
          type="button"
          className="button push"
          title="Compare with another run (c)"
          onClick={() => setComparing(true)}
        >
          <GitCompareArrows /> Compare with…
        </button>
      </div>
      <div className="row wrap about">
        <span>{formatTime(run.startMs)}</span>
        <span className="clip">{[run.service, run.environment, run.version].filter(Boolean).join(' · ')}</span>
        {run.sessionId && (
          <Link className="link clip" href={sessionUrl(run.sessionId, run.tenant)}>
            Session {run.sessionId}
          </Link>
        )}
        {run.userId && (
          <Link className="link clip" href={withQuery('/runs', { user: run.userId })}>
            User {run.userId}
          </Link>
        )}
        <span className="row tight">
          <code title={run.runId}>{clip(run.runId, 13)}</code>
          <CopyButton text={run.runId} what="the run id" />
        </span>
      </div>
      <Figures
        figures={[
          ...workFigures(run),
          ['Issues', <Alarming tone={run.issues > 0 && 'bad'}>{formatNumber(run.issues)}</Alarming>],
          ['Drift', drift.state === 'scored' ? score : <small>{drift.state.replace('_', ' ')}</small>],
        ]}
      />
      {comparing && <ComparePicker run={run} onClose={() => setComparing(false)} />}
    </div>
  );
}
