import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Cell, Column, Unit } from '../../model/dashboard.js';
import { formatCost, formatCount, formatDuration, formatTime, UNKNOWN } from '../../model/format.js';
import { isOneOf, OUTCOMES, VERDICTS } from '../../model/vocabulary.js';
import { withQuery } from '../api/client.js';
import { runUrl, useParams } from '../shell/url-state.js';
import { formatBytes, formatDecimal, formatPercent } from '../text/format.js';
import { StateBadge } from '../ui/badge.js';

const FORMATS: Record<Unit, (value: number) => string> = {
  count: formatCount,
  number: formatDecimal,
  ms: formatDuration,
  usd: formatCost,
  ratio: formatPercent,
  bytes: formatBytes,
  'per-second': (value) => `${formatDecimal(value)}/s`,
  time: formatTime,
  text: String,
};

export function formatValue(cell: Cell, unit: Unit): string {
  if (cell === null || cell === '') return UNKNOWN;
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return typeof cell === 'number' ? FORMATS[unit](cell) : cell;
}

interface Props {
  columns: Column[];
  row: Cell[];
  index: number;
}

/** One value of a panel, in its unit, with its link and its warning. */
export function CellValue({ columns, row, index }: Props): ReactNode {
  const params = useParams();
  const { name, unit, link, warnAbove = Infinity } = columns[index];
  const cell = row[index];
  const text = formatValue(cell, unit);
  if (text === UNKNOWN) return <span className="faint">{text}</span>;
  if (/outcome|verdict/.test(name) && isOneOf([...OUTCOMES, ...VERDICTS], cell)) return <StateBadge state={cell} />;
  if (link) {
    const beside = (wanted: string): string | undefined =>
      row[columns.findIndex(({ name }) => name === wanted)]?.toString();
    const href =
      link.to === 'run'
        ? runUrl({ runId: beside('run_id')!, tenant: beside('tenant') }, { span: beside('span_id') })
        : withQuery(`/dashboards/${link.dashboard}`, { ...params, [link.filter]: text });
    return (
      <Link className="link" href={href} title={text}>
        {name === 'run_id' ? <code>{text.slice(0, 12)}</code> : text}
      </Link>
    );
  }
  if (typeof cell === 'number' && cell > warnAbove) {
    return (
      <span className="ink" data-tone="warn">
        {text}
      </span>
    );
  }
  return (
    <span title={text} className={cell === 0 ? 'zero' : undefined}>
      {text}
    </span>
  );
}
