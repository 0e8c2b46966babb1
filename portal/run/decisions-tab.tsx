import type { ReactNode } from 'react';
import type { Decision } from '../../model/facts.js';
import { formatDuration } from '../../model/format.js';
import { StateBadge } from '../ui/badge.js';
import { FirstOf } from '../ui/first-of.js';
import { Notice } from '../ui/notice.js';
import { useRun } from './run-view.js';
import { SpanLink } from './span-link.js';

export function DecisionSummary({ decision, aside }: { decision: Decision; aside?: string }): ReactNode {
  const { verdict, kind, policy, scope, tool, reason, decidedBy, waitMs } = decision;
  const particulars = [
    policy && kind,
    scope,
    tool && `on ${tool}`,
    decidedBy && `by ${decidedBy}`,
    waitMs !== undefined && `after ${formatDuration(waitMs)}`,
  ];
  return (
    <div className="decision">
      <StateBadge state={verdict} />
      <div>
        <strong>{policy ?? kind}</strong> <span className="faint">{particulars.filter(Boolean).join(' · ')}</span>
        {reason && <p className="soft">{reason}</p>}
      </div>
      <span className="faint small">{aside}</span>
    </div>
  );
}

export function DecisionsTab(): ReactNode {
  const { run, decisions } = useRun().detail;
  if (decisions.length === 0) {
    return <Notice title="No decisions">This run reports no gate, policy, guardrail or approval.</Notice>;
  }
  return (
    <div className="padded stack tight">
      <FirstOf items={decisions} count={200}>
        {(decision, index) => (
          <SpanLink key={index} spanId={decision.spanId}>
            <DecisionSummary
              decision={decision}
              aside={[decision.agent, `+${formatDuration(Math.max(decision.timeMs - run.startMs, 0))}`]
                .filter(Boolean)
                .join(' · ')}
            />
          </SpanLink>
        )}
      </FirstOf>
    </div>
  );
}
