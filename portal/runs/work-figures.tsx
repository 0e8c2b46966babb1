import type { RunSummary } from '../../model/api/runs.js';
import { formatCost, formatCount, formatDuration, formatNumber, totalTokens } from '../../model/format.js';
import type { Fact } from '../ui/facts.js';

export type Work = Pick<RunSummary, 'durationMs' | 'modelCalls' | 'toolCalls' | 'usage' | 'unpricedCalls'>;

/** The headline numbers of a run or a session. */
export function workFigures({ durationMs, usage, unpricedCalls, modelCalls, toolCalls }: Work): Fact[] {
  return [
    ['Duration', formatDuration(durationMs)],
    [
      'Cost',
      <>
        {formatCost(usage.costUsd, unpricedCalls)}{' '}
        {unpricedCalls > 0 && <small>{formatNumber(unpricedCalls)} unpriced</small>}
      </>,
    ],
    ['Tokens', formatCount(totalTokens(usage))],
    ['Model calls', formatNumber(modelCalls)],
    ['Tool calls', formatNumber(toolCalls)],
  ];
}
