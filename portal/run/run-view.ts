import { createContext, use, useEffect, useMemo, useRef, useState } from 'react';
import type { RunDetail, StepRow } from '../../model/api/run-detail.js';
import type { RunRef } from '../../model/api/runs.js';
import type { Usage } from '../../model/run.js';
import { sumUsage } from '../../model/usage.js';
import { withQuery } from '../api/client.js';
import { setParams, useParams } from '../shell/url-state.js';

/** Browsers limit how often a page may change its URL, and a key that is held down would pass the limit. */
const URL_PAUSE_MS = 150;

/** A run, and the one span of it that the inspector shows. */
export interface RunView {
  detail: RunDetail;
  /** A place in `detail.steps`. */
  selected: number;
  /** The selected span once the keys have come to rest. Unset until one is chosen. */
  settledSpan?: string;
  select: (step: number) => void;
  stepOf: (spanId: string | undefined) => number | undefined;
}

export const RunContext = createContext<RunView | undefined>(undefined);
export const useRun = (): RunView => use(RunContext)!;

export function useRunView(detail: RunDetail): RunView {
  const { steps } = detail;
  const { span: settledSpan } = useParams();
  const places = useMemo(() => new Map(steps.map(({ spanId }, step) => [spanId, step] as const).reverse()), [steps]);
  const [chosen, setChosen] = useState<{ step: number; spanId: string; settled: boolean }>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const lastChoiceMs = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);

  function select(step: number): void {
    const { spanId } = steps[step];
    const settle = (): void => {
      setParams({ span: spanId });
      setChosen({ step, spanId, settled: true });
    };
    clearTimeout(timer.current);
    if (performance.now() - lastChoiceMs.current > URL_PAUSE_MS) settle();
    else {
      setChosen({ step, spanId, settled: false });
      timer.current = setTimeout(settle, URL_PAUSE_MS);
    }
    lastChoiceMs.current = performance.now();
  }

  const stepOf = (spanId = ''): number | undefined => places.get(spanId);
  const spanId = chosen?.settled === false ? chosen.spanId : settledSpan;
  // Places move as a run grows, and two traces of a run can use the same span id.
  const selected = chosen && steps[chosen.step]?.spanId === spanId ? chosen.step : (stepOf(spanId) ?? 0);
  return { detail, selected, settledSpan, select, stepOf };
}

export function runPath({ runId, tenant }: Partial<RunRef> & { runId: string }, part = ''): string {
  return withQuery(`/runs/${encodeURIComponent(runId)}${part}`, { tenant });
}

/** What a step is best known by: its tool, its model or the agent that it starts, else the span's name. */
export function labelOf(steps: StepRow[], step: number): string {
  const { kind, name, tool, model, agent, parent } = steps[step];
  if (kind === 'tool') return tool ?? name;
  if (kind === 'model' || kind === 'embedding') return model ?? name;
  const startsAgent = kind === 'agent' && (parent === undefined || steps[parent].agent !== agent);
  return (startsAgent && agent) || name || 'unnamed';
}

/** The places of the steps that pass a test, in the order that they began. */
export function inTimeOrder(steps: StepRow[], test: (row: StepRow, step: number) => boolean): number[] {
  return [...steps.keys()]
    .filter((step) => test(steps[step], step))
    .sort((a, b) => steps[a].offsetMs - steps[b].offsetMs);
}

/** Of places in time order, the one after or before a step, which need not be among them. */
export function neighbour(steps: StepRow[], places: number[], from: number, by: 1 | -1): number | undefined {
  const order = (step: number): number => steps[step].offsetMs - steps[from].offsetMs || step - from;
  return by > 0 ? places.find((step) => order(step) > 0) : places.findLast((step) => order(step) < 0);
}

/** A step and all below it. Steps are listed depth first, so they stand together. */
export function subtree(steps: StepRow[], top: number): StepRow[] {
  let end = top + 1;
  while (steps[end]?.depth > steps[top].depth) end++;
  return steps.slice(top, end);
}

export const usageOf = (rows: StepRow[]): Usage => sumUsage(rows.map(({ usage = {} }) => ({ usage })));
