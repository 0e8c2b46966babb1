import type { ReactNode } from 'react';
import type { UsageShare } from '../../model/api/run-detail.js';
import { formatCount, totalTokens } from '../../model/format.js';
import type { Usage } from '../../model/run.js';
import { formatCostLike } from '../text/format.js';
import { Meter } from '../ui/facts.js';
import { Notice } from '../ui/notice.js';
import { Table, type Column } from '../ui/table.js';
import { useRun } from './run-view.js';

const TOKENS: [title: string, field: keyof Usage][] = [
  ['Input', 'inputTokens'],
  ['Cached', 'cacheReadTokens'],
  ['Output', 'outputTokens'],
  ['Reasoning', 'reasoningTokens'],
];

function Shares({
  by,
  hue,
  shares,
  total,
}: {
  by: string;
  hue: string;
  shares: UsageShare[];
  total: Usage;
}): ReactNode {
  const size = (usage: Usage): number => (total.costUsd ? usage.costUsd : totalTokens(usage)) ?? 0;
  const columns: Column<UsageShare>[] = [
    {
      title: by,
      style: 'name',
      cell: ({ name }) => (name ? <strong>{name}</strong> : <span className="faint">not named</span>),
    },
    {
      title: total.costUsd ? 'Share of cost' : 'Share of tokens',
      style: 'wide',
      cell: ({ usage }) => <Meter hue={hue} share={size(usage) / (size(total) || 1)} />,
    },
    { title: 'Calls', style: 'number soft', cell: ({ calls }) => formatCount(calls) },
    ...TOKENS.map(([title, field]): Column<UsageShare> => ({
      title,
      style: 'number soft',
      cell: ({ usage }) => formatCount(usage[field]),
    })),
    {
      title: 'Cost',
      style: 'number',
      cell: ({ usage, unpricedCalls }) =>
        usage.costUsd === undefined && unpricedCalls ? (
          <span className="faint">unpriced</span>
        ) : (
          formatCostLike(usage.costUsd, total.costUsd ?? 0) + (unpricedCalls ? '+' : '')
        ),
    },
  ];
  return <Table label={`Cost by ${by.toLowerCase()}`} columns={columns} rows={shares} />;
}

export function CostTab(): ReactNode {
  const { run, byAgent, byModel } = useRun().detail;
  if (byModel.length === 0) return <Notice title="No usage">No span of this run reports tokens or a cost.</Notice>;
  return (
    <div className="stack loose costs">
      <Shares by="Agent" hue="violet" shares={byAgent} total={run.usage} />
      <Shares by="Model" hue="blue" shares={byModel} total={run.usage} />
      <p className="faint small">
        Input includes cached tokens, and output includes reasoning. Each call is counted once.
      </p>
    </div>
  );
}
