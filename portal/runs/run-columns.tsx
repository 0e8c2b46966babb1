import type { RunSummary } from '../../model/api/runs.js';
import { formatCost, formatCount, formatDuration, totalTokens } from '../../model/format.js';
import { StateBadge } from '../ui/badge.js';
import type { Column } from '../ui/table.js';
import { When } from '../ui/when.js';
import { DriftMark, Problems } from './run-marks.js';
import type { Work } from './work-figures.js';

export const DURATION: Column<Work> = {
  title: 'Duration',
  style: 'number',
  cell: (row) => formatDuration(row.durationMs),
};
export const COST: Column<Work> = {
  title: 'Cost',
  style: 'number',
  cell: (row) => formatCost(row.usage.costUsd, row.unpricedCalls),
};
export const WORK: Column<Work>[] = [
  { title: 'Model calls', style: 'number soft', cell: (row) => formatCount(row.modelCalls) },
  { title: 'Tool calls', style: 'number soft', cell: (row) => formatCount(row.toolCalls) },
  { title: 'Tokens', style: 'number soft', cell: (row) => formatCount(totalTokens(row.usage)) },
  DURATION,
  COST,
];

export const OUTCOME: Column<Pick<RunSummary, 'outcome' | 'outcomeReason'>> = {
  title: 'Outcome',
  cell: (row) => <StateBadge state={row.outcome} title={row.outcomeReason} />,
};
export const NAME: Column<{ name: string }> = { title: 'Run', links: true, cell: (row) => <strong>{row.name}</strong> };
export const GOAL: Column<RunSummary> = {
  title: 'Goal',
  style: 'wide soft',
  cell: (run) => (run.goal ? <bdi title={run.goal}>{run.goal}</bdi> : <code className="faint">{run.runId}</code>),
};
export const STARTED: Column<RunSummary> = {
  title: 'Started',
  style: 'number',
  cell: (run) => <When timeMs={run.startMs} />,
};

export const RUN_COLUMNS: Column<RunSummary>[] = [
  NAME,
  OUTCOME,
  GOAL,
  { title: 'Problems', cell: (run) => <Problems {...run} /> },
  { title: 'Drift', style: 'number', cell: (run) => <DriftMark drift={run.drift} /> },
  ...WORK,
  STARTED,
];

export const runKey = ({ tenant, runId }: RunSummary): string => `${tenant} ${runId}`;
