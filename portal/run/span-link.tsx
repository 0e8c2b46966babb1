import type { MouseEvent, ReactNode } from 'react';
import { hereWith } from '../shell/url-state.js';
import { KindIcon } from '../ui/badge.js';
import { labelOf, useRun } from './run-view.js';

interface Props {
  spanId: string;
  className?: string;
  /** Without any, the link shows the span's icon and name. */
  children?: ReactNode;
}

/** Opens a span of this run in the inspector. */
export function SpanLink({ spanId, className = '', children }: Props): ReactNode {
  const { detail, selected, settledSpan, select, stepOf } = useRun();
  const step = stepOf(spanId);
  if (step === undefined) return <span className={className}>{children}</span>;
  const open = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    select(step);
  };
  const { kind, error } = detail.steps[step];
  return (
    <a
      href={hereWith({ span: spanId })}
      className={`span-link ${children ? '' : 'row'} ${className}`}
      aria-current={settledSpan !== undefined && step === selected}
      onClick={open}
    >
      {children ?? (
        <>
          <KindIcon kind={kind} failed={error !== undefined} />
          <span className="clip">{labelOf(detail.steps, step)}</span>
        </>
      )}
    </a>
  );
}
