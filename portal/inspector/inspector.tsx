import { Braces, ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { StepDetail } from '../../model/api/run-detail.js';
import { formatDuration, formatNumber } from '../../model/format.js';
import { useApi } from '../api/client.js';
import { inTimeOrder, labelOf, neighbour, runPath, useRun } from '../run/run-view.js';
import { ErrorBoundary } from '../shell/error-boundary.js';
import { useKeys } from '../shell/keys.js';
import { setParams, useParams } from '../shell/url-state.js';
import { KindIcon } from '../ui/badge.js';
import { IconButton, Toggle } from '../ui/controls.js';
import { Pending } from '../ui/notice.js';
import { RawRecords } from './raw-records.js';
import { StepSections } from './step-sections.js';

/** Steps through the run's tool calls in the order that they were made, and through its problems. */
function Stepper(): ReactNode {
  const { detail, selected, select, stepOf } = useRun();
  const { steps } = detail;
  const calls = useMemo(() => inTimeOrder(steps, ({ kind }) => kind === 'tool'), [steps]);
  const go = (step: number | undefined) => (): void => void (step !== undefined && select(step));
  const [previous, next] = [neighbour(steps, calls, selected, -1), neighbour(steps, calls, selected, 1)];
  function nextProblem(): void {
    const marked = new Set([
      ...detail.findings.map(({ step }) => step),
      ...detail.drift.map((check) => check.drifted && stepOf(check.evidenceSpanId)),
    ]);
    const problems = inTimeOrder(
      steps,
      (row, step) => row.error !== undefined || row.verdict === 'deny' || marked.has(step),
    );
    go(neighbour(steps, problems, selected, 1) ?? problems[0])();
  }
  useKeys({ n: go(next), p: go(previous), e: nextProblem });
  const at = calls.indexOf(selected);
  return (
    calls.length > 0 && (
      <div className="row tight stepper">
        <IconButton
          icon={ChevronLeft}
          label="Previous tool call"
          shortcut="p"
          disabled={previous === undefined}
          onClick={go(previous)}
        />
        <IconButton
          icon={ChevronRight}
          label="Next tool call"
          shortcut="n"
          disabled={next === undefined}
          onClick={go(next)}
        />
        <span className="faint tabular">
          {at < 0 ? 'Step through tool calls' : `Tool call ${formatNumber(at + 1)} of ${formatNumber(calls.length)}`}
        </span>
      </div>
    )
  );
}

export function Inspector(): ReactNode {
  const { detail, selected, settledSpan } = useRun();
  const { run, steps } = detail;
  const row = steps[selected];
  const verbose = useParams().verbose === 'true';
  const setVerbose = (on: boolean): void => setParams({ verbose: on || '' });
  useKeys({ v: () => setVerbose(!verbose) });
  const path = runPath(run, `/steps/${encodeURIComponent(settledSpan ?? steps[0].spanId)}`);
  const { data: step, error } = useApi<StepDetail>(path, { keepPreviousData: true });
  return (
    <aside className="inspector" aria-label="Inspector">
      <div className="row inspector-tools">
        <Stepper />
        <span className="push" />
        <Toggle on={verbose} onChange={setVerbose} title="Raw attributes and provider payloads (v)">
          <Braces /> Verbose
        </Toggle>
      </div>
      <div className="scroller" key={step?.spanId} tabIndex={0} role="group" aria-label="The selected span">
        <div className="padded stack loose">
          <div>
            <div className="row">
              <KindIcon kind={row.kind} failed={row.error !== undefined} />
              <h2 className="clip">{labelOf(steps, selected)}</h2>
            </div>
            <p className="faint">
              {[
                row.kind !== 'other' && row.kind,
                row.agent !== labelOf(steps, selected) && row.agent,
                `${formatDuration(row.durationMs)}, from +${formatDuration(Math.max(row.offsetMs, 0))}`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </div>
          {step && !error?.status ? (
            <div className="stack loose sections" aria-busy={step.spanId !== row.spanId}>
              <ErrorBoundary key={step.spanId}>
                {verbose ? <RawRecords step={step} /> : <StepSections step={step} />}
              </ErrorBoundary>
            </div>
          ) : (
            <Pending error={error} />
          )}
        </div>
      </div>
    </aside>
  );
}
