import { ArrowLeftRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { DiffRun, DiffTotal, RunDiff } from '../../model/diff.js';
import { formatCost, formatCount, formatDuration, formatTime } from '../../model/format.js';
import { useApi, withQuery } from '../api/client.js';
import { runUrl, setParams, useParams } from '../shell/url-state.js';
import { formatPercent, formatScore } from '../text/format.js';
import { Badge, StateBadge } from '../ui/badge.js';
import { Toggle } from '../ui/controls.js';
import { Notice, Pending } from '../ui/notice.js';
import { ChangeRow, StepRows } from './step-rows.js';

const FORMATS = { ms: formatDuration, usd: formatCost, count: formatCount, score: formatScore };

function RunHeading({ run, letter }: { run: DiffRun; letter: string }): ReactNode {
  const { tenant } = useParams();
  return (
    <div className="row">
      <kbd>{letter}</kbd>
      <Link href={runUrl({ runId: run.runId, tenant })} className="link clip">
        <strong>{run.name}</strong>
      </Link>
      <StateBadge state={run.outcome} />
      <code className="faint clip">{run.runId}</code>
      <span className="faint number push">{formatTime(run.startMs)}</span>
    </div>
  );
}

function Total({ total: { label, unit, a, b } }: { total: DiffTotal }): ReactNode {
  const format = FORMATS[unit];
  const difference = a === undefined || b === undefined || format(a) === format(b) ? 0 : b - a;
  const size = Math.abs(difference);
  return (
    <div className="pair total">
      <div className="row">
        <span className="field-name">{label}</span> {format(a)}
      </div>
      <div className="row">
        <span className="field-name">{label}</span> {format(b)}
        {difference !== 0 && (
          <Badge tone={difference > 0 ? 'warn' : 'info'}>
            {difference > 0 ? '+' : '−'}
            {format(size)}
            {a && unit !== 'score' ? ` · ${formatPercent(size / a)}` : ''}
          </Badge>
        )}
      </div>
    </div>
  );
}

export function ComparePage(): ReactNode {
  const { a, b, tenant, only } = useParams();
  const { data: diff, error } = useApi<RunDiff>(a && b ? withQuery('/diff', { a, b, tenant }) : undefined);
  if (!a || !b) return <Notice title="Nothing to compare">Open a run, and choose “Compare with…”.</Notice>;
  if (!diff) return <Pending error={error} />;
  const { same, changed, removed, added } = diff.counts;
  return (
    <>
      <title>Compare · Spanwake</title>
      <div className="row toolbar">
        <h1>Compare</h1>
        <span className="faint">
          Steps: {formatCount(same)} the same, {formatCount(changed)} changed, {formatCount(removed)} only in A,{' '}
          {formatCount(added)} only in B
        </span>
        <span className="push" />
        <Toggle on={only === 'differences'} onChange={(on) => setParams({ only: on ? 'differences' : '' })}>
          Differences only
        </Toggle>
        <button type="button" className="button" onClick={() => setParams({ a: b, b: a })}>
          <ArrowLeftRight /> Swap
        </button>
      </div>
      <div className="scroller comparison">
        <div className="pair runs">
          <RunHeading run={diff.a} letter="A" />
          <RunHeading run={diff.b} letter="B" />
        </div>
        <h2>Totals</h2>
        {diff.totals.map((total) => (
          <Total key={total.label} total={total} />
        ))}
        {diff.changes.length > 0 && <h2>What differs</h2>}
        {diff.changes.map((change) => (
          <ChangeRow key={change.field} change={change} />
        ))}
        <h2>Steps</h2>
        <StepRows diff={diff} differencesOnly={only === 'differences'} />
      </div>
    </>
  );
}
