import { useMemo, type ReactNode } from 'react';
import type { DriftCheck, RunDetail } from '../../model/api/run-detail.js';
import { formatScore } from '../text/format.js';
import { DriftBadge } from '../ui/badge.js';
import { Meter } from '../ui/facts.js';
import { FirstOf } from '../ui/first-of.js';
import { Notice } from '../ui/notice.js';
import { Trail } from './drift-trail.js';
import { useRun } from './run-view.js';
import { SpanLink } from './span-link.js';

/** The passages that drifted checks point at. */
export function useEvidence({ drift }: RunDetail): string[] {
  return useMemo(() => [...new Set(drift.flatMap(({ drifted, evidence }) => (drifted && evidence) || []))], [drift]);
}

function Check({ check, withTrail }: { check: DriftCheck; withTrail: boolean }): ReactNode {
  const { level, agent, score, distance, threshold, drifted, source } = check;
  return (
    <div className="check">
      <SpanLink spanId={check.spanId} className="row">
        <strong className="clip">{level === 'run' ? 'The whole run' : (agent ?? 'A turn')}</strong>
        <DriftBadge drifted={drifted} />
        {score === undefined && <span className="faint">as scored by {source}</span>}
        <span className="faint small push">distance {formatScore(distance)}</span>
        <span className="gauge" title={`The threshold is ${formatScore(threshold)}`}>
          <Meter share={score ?? distance} hue={drifted ? 'amber' : 'slate'} />
          {threshold !== undefined && <i style={{ left: `${Math.min(threshold, 1) * 100}%` }} />}
        </span>
        <strong className="number">{formatScore(score ?? distance)}</strong>
      </SpanLink>
      {withTrail && <Trail check={check} />}
    </div>
  );
}

export function DriftTab(): ReactNode {
  const { run, drift } = useRun().detail;
  if (drift.length === 0) {
    return run.drift.state === 'pending' ? (
      <Notice title="Not scored yet">The score will appear here by itself.</Notice>
    ) : (
      <Notice title="Nothing to score">
        Drift compares what a run was asked with what it did.{' '}
        {run.goal
          ? 'This run has no answer to compare.'
          : 'This run has no text to compare: have the runtime send its messages, or import its files.'}
      </Notice>
    );
  }
  const turns = drift.filter(({ level, score }) => level !== 'run' && score !== undefined);
  // A run's evidence is shown once, under the turn that it belongs to.
  const isOfATurn = turns.some(({ drifted }) => drifted);
  const hasTrail = ({ level, score, drifted }: DriftCheck): boolean =>
    score !== undefined && (level !== 'run' || turns.length === 0 || (drifted && !isOfATurn));
  const rank = ({ level, drifted }: DriftCheck): number => (level === 'run' ? 0 : drifted ? 1 : 2);
  return (
    <div className="padded stack">
      <FirstOf items={drift.toSorted((a, b) => rank(a) - rank(b))} count={100}>
        {(check, index) => <Check key={index} check={check} withTrail={hasTrail(check)} />}
      </FirstOf>
      <p className="faint small">
        The score, from 0 to 1, judges the actions and the answer; the tick is its threshold. The distance is only how
        far the answer’s meaning lies from the goal’s.
      </p>
    </div>
  );
}
