import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Change, DiffRow, RunDiff } from '../../model/diff.js';
import { formatCost, formatCount, formatDuration, UNKNOWN } from '../../model/format.js';
import { useRowKeys } from '../shell/keys.js';
import { runUrl, useParams } from '../shell/url-state.js';
import { DiffText } from '../text/diff-text.js';
import { Badge, KindIcon, type Tone } from '../ui/badge.js';

const INDENT = 16;
const DEEPEST_INDENT = 10;
const SIDES = ['a', 'b'] as const;
type Side = (typeof SIDES)[number];

const MARKS: Record<DiffRow['state'], [Tone, string] | undefined> = {
  same: undefined,
  changed: ['warn', 'changed'],
  removed: ['bad', 'only in A'],
  added: ['good', 'only in B'],
};

export function ChangeRow({ change, indent = 0 }: { change: Change; indent?: number }): ReactNode {
  const { field, a = '', b = '' } = change;
  return (
    <div className="pair change">
      {SIDES.map((side) => (
        <div key={side}>
          <span className="field-name" style={{ marginLeft: indent }}>
            {field}
          </span>
          {change[side] ? (
            <DiffText before={a} after={b} side={side === 'a' ? 'before' : 'after'} lines={6} />
          ) : (
            <span className="faint">{UNKNOWN}</span>
          )}
        </div>
      ))}
    </div>
  );
}

const indentOf = (row: DiffRow): number => Math.min(row.depth, DEEPEST_INDENT) * INDENT;

function StepCell({ row, side, runId }: { row: DiffRow; side: Side; runId: string }): ReactNode {
  const { tenant } = useParams();
  const step = row[side];
  if (!step) return <div className="absent" />;
  const mark = MARKS[row.state];
  return (
    <Link
      href={runUrl({ runId, tenant }, { span: step.spanId })}
      className="row"
      data-tone={mark?.[0]}
      data-row-link={side === 'a' || !row.a || undefined}
    >
      <span className="row" style={{ marginLeft: indentOf(row) }}>
        <KindIcon kind={step.kind} />
        <span className="clip">{step.label}</span>
      </span>
      {mark && <Badge tone={mark[0]}>{mark[1]}</Badge>}
      <span className="number faint push">{step.tokens !== undefined && `${formatCount(step.tokens)} tok`}</span>
      <span className="number faint">{step.costUsd !== undefined && formatCost(step.costUsd)}</span>
      <span className="number faint">{formatDuration(step.durationMs)}</span>
    </Link>
  );
}

export function StepRows({ diff, differencesOnly }: { diff: RunDiff; differencesOnly: boolean }): ReactNode {
  useRowKeys();
  const rows = diff.rows.filter((row) => !differencesOnly || row.state !== 'same');
  return (
    <ol>
      {rows.map((row, index) => (
        <li key={index}>
          {!differencesOnly && Boolean(row.skipped) && <p className="gap">{formatCount(row.skipped)} equal steps</p>}
          <div className="pair step">
            {SIDES.map((side) => (
              <StepCell key={side} row={row} side={side} runId={diff[side].runId} />
            ))}
          </div>
          {row.changes.map((change) => (
            <ChangeRow key={change.field} change={change} indent={indentOf(row) + 22} />
          ))}
        </li>
      ))}
      {rows.length === 0 && <li className="gap">The two runs took the same steps.</li>}
      {diff.omitted > 0 && <li className="gap">{formatCount(diff.omitted)} more steps are not shown.</li>}
    </ol>
  );
}
