import { ChevronDown, ChevronRight, Lightbulb, TrendingUp } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { StepRow } from '../../model/api/run-detail.js';
import { formatCount, formatDuration, plural, totalTokens } from '../../model/format.js';
import { labelOf, subtree, usageOf } from '../run/run-view.js';
import { formatCostLike } from '../text/format.js';
import { Badge, KindIcon, StateBadge } from '../ui/badge.js';
import type { Row } from './rows.js';
import { place, type TimeWindow } from './time-window.js';

const INDENT = 14;
const DEEPEST_INDENT = 12;
/** Bars that begin within this many percent of each other are one bar to the eye. */
const FINEST = 0.25;

function Bar({ step, shown, marker }: { step: StepRow; shown: TimeWindow; marker?: number }): ReactNode {
  const at = place(step, shown);
  return (
    at && (
      <span
        className="bar"
        data-kind={step.kind}
        data-failed={step.error !== undefined}
        data-step={marker}
        title={marker === undefined ? undefined : step.name}
        style={{ left: `min(${at.left}%, 100% - 3px)`, width: `${at.width}%` }}
      />
    )
  );
}

/** All of an agent's work on one line. */
function LaneBars({ steps, own, shown }: { steps: StepRow[]; own: number[]; shown: TimeWindow }): ReactNode {
  const longest = new Map<string, number>();
  for (const step of own) {
    const at = place(steps[step], shown);
    if (!at) continue;
    const slot = `${steps[step].kind} ${steps[step].error !== undefined} ${Math.floor(at.left / FINEST)}`;
    if (steps[step].durationMs >= steps[longest.get(slot) ?? step].durationMs) longest.set(slot, step);
  }
  return [...longest.values()].map((step) => <Bar key={step} step={steps[step]} shown={shown} marker={step} />);
}

interface Props {
  steps: StepRow[];
  row: Row;
  index: number;
  top: number;
  shown: TimeWindow;
  selected: boolean;
  hasFinding: boolean;
  leftGoal: boolean;
  typicalCost: number;
}

export const WaterfallRow = memo(function WaterfallRow(props: Props): ReactNode {
  const { steps, row, index, top, shown, selected, hasFinding, leftGoal, typicalCost } = props;
  const { lane, open, depth } = row;
  const step = steps[row.step];
  const usage = usageOf(
    lane ? lane.steps.map((own) => steps[own]) : open === false ? subtree(steps, row.step) : [step],
  );
  const tokens = totalTokens(usage);
  return (
    <div
      id={`row-${index}`}
      role="treeitem"
      className={lane ? 'span-row lane' : 'span-row'}
      aria-level={depth + 1}
      aria-expanded={open}
      aria-selected={selected}
      data-row={index}
      style={{ top }}
    >
      <span className="row name" style={{ paddingLeft: Math.min(depth, DEEPEST_INDENT) * INDENT }}>
        <span className="fold">{open !== undefined && (open ? <ChevronDown /> : <ChevronRight />)}</span>
        {lane ? (
          <>
            <strong className="clip">{lane.agent || 'Outside any agent'}</strong>
            <span className="faint small number">{plural(lane.steps.length, 'span')}</span>
          </>
        ) : (
          <>
            <KindIcon kind={step.kind} failed={step.error !== undefined} />
            <span className="clip" title={step.name}>
              {labelOf(steps, row.step)}
            </span>
            {step.verdict && step.verdict !== 'allow' && <StateBadge state={step.verdict} />}
            {step.error !== undefined && step.verdict !== 'deny' && (
              <Badge tone="bad" title={step.error}>
                error
              </Badge>
            )}
            {leftGoal && (
              <Badge tone="warn" icon={TrendingUp}>
                drift
              </Badge>
            )}
            {hasFinding && <Lightbulb className="ink" data-tone="warn" role="img" aria-label="has a finding" />}
          </>
        )}
      </span>
      <span className="track">
        {lane ? <LaneBars steps={steps} own={lane.steps} shown={shown} /> : <Bar step={step} shown={shown} />}
      </span>
      <span className="number soft">{!lane && formatDuration(step.durationMs)}</span>
      <span className="number faint">{tokens !== undefined && formatCount(tokens)}</span>
      <span className="number faint">{usage.costUsd !== undefined && formatCostLike(usage.costUsd, typicalCost)}</span>
    </div>
  );
});
