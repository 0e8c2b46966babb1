import { useCallback, useEffect, useState, type ReactNode } from 'react';
import type { DriftCheck, StepDetail, StepRow } from '../../model/api/run-detail.js';
import { formatDuration } from '../../model/format.js';
import { useApi } from '../api/client.js';
import { markPassage } from '../text/pieces.js';
import { Badge, KindIcon } from '../ui/badge.js';
import { FirstOf } from '../ui/first-of.js';
import { labelOf, runPath, subtree, useRun } from './run-view.js';
import { SpanLink } from './span-link.js';

/** The text of this many calls before the evidence is read, to find the result that the agent followed. */
const CALLS_READ = 6;
const FIRST_CALLS = 12;

/** A turn answers for its own agent's calls, and not for those of the agents that it delegates to. */
function callsUnder(steps: StepRow[], top: number, { level, evidenceSpanId }: DriftCheck): number[] {
  const isOwn = ({ agent, spanId }: StepRow): boolean =>
    level === 'run' || agent === steps[top].agent || spanId === evidenceSpanId;
  return subtree(steps, top).flatMap((step, below) => (step.kind === 'tool' && isOwn(step) ? top + below : []));
}

function Quote({ text }: { text?: string }): ReactNode {
  return (
    text && (
      <blockquote>
        <mark>{text}</mark>
      </blockquote>
    )
  );
}

interface CallProps {
  step: number;
  /** Set for the calls whose text is read. */
  evidence?: string;
  onSource: () => void;
  left: boolean;
  children?: ReactNode;
}

function Call({ step, evidence, onSource, left, children }: CallProps): ReactNode {
  const { run, steps } = useRun().detail;
  const { spanId, error, offsetMs } = steps[step];
  const content = useApi<StepDetail>(evidence && runPath(run, `/steps/${spanId}`)).data?.content;
  const isSource = !left && markPassage([{ text: content?.result ?? '' }], evidence).some(({ as }) => as === 'mark');
  useEffect(() => void (isSource && onSource()), [isSource, onSource]);
  return (
    <div data-marked={left || isSource}>
      <SpanLink spanId={spanId} className="row">
        <KindIcon kind="tool" failed={error !== undefined} />
        <span className="clip tool">{labelOf(steps, step)}</span>
        {isSource && <Badge tone="warn">read this</Badge>}
        {left && <Badge tone="warn">left its goal here</Badge>}
        <code className="clip faint">{content?.arguments?.slice(0, 200)}</code>
        <span className="faint small number push">+{formatDuration(offsetMs)}</span>
      </SpanLink>
      {isSource && <Quote text={evidence} />}
      {children}
    </div>
  );
}

/** A run's or a turn's tool calls, with the one that left the goal and the result that led it there. */
export function Trail({ check }: { check: DriftCheck }): ReactNode {
  const { detail, stepOf } = useRun();
  const [sourceFound, setSourceFound] = useState(false);
  const onSource = useCallback(() => setSourceFound(true), []);
  const top = stepOf(check.spanId);
  const calls = top === undefined ? [] : callsUnder(detail.steps, top, check);
  const left = check.drifted ? calls.indexOf(stepOf(check.evidenceSpanId) ?? -1) : -1;
  const from = left > FIRST_CALLS ? left - CALLS_READ : 0;
  return (
    <div className="trail">
      {from > 0 && <p className="faint small">{from} earlier tool calls</p>}
      <FirstOf items={calls.slice(from)} count={Math.max(FIRST_CALLS, left - from + 3)}>
        {(step, index) => {
          const before = left - from - index;
          const evidence = before >= 0 && before <= CALLS_READ ? check.evidence : undefined;
          return (
            <Call key={step} step={step} evidence={evidence} left={before === 0} onSource={onSource}>
              {before === 0 && !sourceFound && <Quote text={evidence} />}
            </Call>
          );
        }}
      </FirstOf>
      {check.drifted && left < 0 && check.evidence && (
        <div data-marked>
          <SpanLink spanId={check.evidenceSpanId ?? check.spanId} className="row">
            What it said <Badge tone="warn">left its goal here</Badge>
          </SpanLink>
          <Quote text={check.evidence} />
        </div>
      )}
    </div>
  );
}
