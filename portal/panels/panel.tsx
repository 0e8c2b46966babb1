import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cell, PanelData, PanelInfo, PanelKind } from '../../model/dashboard.js';
import { plural } from '../../model/format.js';
import { useApi, withQuery, type Query } from '../api/client.js';
import { WithCode } from '../text/with-code.js';
import { Swatch } from '../ui/facts.js';
import { Pending } from '../ui/notice.js';
import { Table } from '../ui/table.js';
import { CellValue } from './cell.js';
import { hueOf } from './colours.js';
import { TimeChart } from './time-chart.js';

/** In pixels: Grafana's row, a little tighter. */
const GRID_UNIT = 32;
const LEAST_HEIGHT = 82;

interface DrawingProps {
  panel: PanelInfo;
  data: PanelData;
}

function Stat({ data: { columns, rows } }: DrawingProps): ReactNode {
  return (
    <dl className="stats">
      {columns.map((column, index) => (
        <div key={column.name}>
          <dt className="label">{column.label}</dt>
          <dd>
            <CellValue columns={columns} row={rows[0]} index={index} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Bars({ data: { columns, rows } }: DrawingProps): ReactNode {
  const values = [...columns.keys()].filter((index) => index > 0 && !columns[index].hidden);
  const longest = Math.max(...rows.flatMap((row) => values.map((index) => Number(row[index])))) || 1;
  const hue = (label: unknown, index: number): string =>
    values.length > 1 ? hueOf(columns[index].label, index - 1) : hueOf(String(label), 0);
  return (
    <>
      <ul className="bars">
        {rows.map((row, position) => (
          <li key={position}>
            <span className="clip">
              <CellValue columns={columns} row={row} index={0} />
            </span>
            {values.map((index) => (
              <div key={index} title={columns[index].label}>
                <span
                  style={{
                    width: `${(Number(row[index]) / longest) * 100}%`,
                    background: `var(--${hue(row[0], index)})`,
                  }}
                />
                <span className="number">
                  <CellValue columns={columns} row={row} index={index} />
                </span>
              </div>
            ))}
          </li>
        ))}
      </ul>
      {values.length > 1 && (
        <div className="legend">
          {values.map((index) => (
            <span key={index} className="row">
              <Swatch hue={hue('', index)} /> {columns[index].label}
            </span>
          ))}
        </div>
      )}
    </>
  );
}

function Rows({ panel, data: { columns, rows } }: DrawingProps): ReactNode {
  return (
    <Table<Cell[]>
      label={panel.title}
      rows={rows}
      columns={columns.map(
        ({ label, unit, hidden }, index) =>
          !hidden && {
            title: label,
            style: unit === 'text' || unit === 'time' ? undefined : 'number',
            cell: (row) => <CellValue columns={columns} row={row} index={index} />,
          },
      )}
    />
  );
}

const DRAWINGS: Record<PanelKind, (props: DrawingProps) => ReactNode> = {
  stat: Stat,
  timeseries: TimeChart,
  bars: Bars,
  table: Rows,
};

export function Panel({ dashboard, panel, query }: { dashboard: string; panel: PanelInfo; query: Query }): ReactNode {
  const { data, error, isLoading } = useApi<PanelData>(
    withQuery(`/dashboards/${dashboard}/panels/${panel.id}`, query),
    {
      keepPreviousData: true,
      revalidateOnFocus: false,
      shouldRetryOnError: false,
    },
  );
  const Drawing = DRAWINGS[panel.kind];
  const count = data?.rows.length;
  const lists = panel.kind === 'table' || panel.kind === 'bars';
  const height = panel.kind === 'stat' ? LEAST_HEIGHT : panel.height * GRID_UNIT;
  // Figures always have a row, and no room for a notice.
  const isBlank = panel.kind === 'stat' && data?.rows[0].every((cell) => !cell);
  const about = isBlank ? `${panel.description}\n\nIf it is empty: ${panel.empty}` : panel.description;
  // A chart needs its height. A list takes only what its rows need, and an empty panel next to nothing.
  const shrinks = count === 0 || (lists && count !== undefined);
  return (
    <section
      className="card panel"
      data-panel={panel.kind}
      aria-label={panel.title}
      aria-busy={isLoading}
      style={{ gridColumn: `span ${panel.width}`, minHeight: shrinks ? LEAST_HEIGHT : height }}
    >
      <div className="row heading" title={about}>
        <h2 className="clip">{panel.title}</h2>
        <Info role="img" aria-label={about} />
        {lists && count! > 1 && <span className="faint small number push">{plural(count!, 'row')}</span>}
      </div>
      {error || !data ? (
        <Pending error={error} />
      ) : count === 0 ? (
        <div className="notice">
          <p>
            <WithCode>{panel.empty}</WithCode>
          </p>
        </div>
      ) : lists ? (
        <div className="scroller" tabIndex={0} role="group" aria-label={panel.title} style={{ maxHeight: height }}>
          <Drawing panel={panel} data={data} />
        </div>
      ) : (
        <Drawing panel={panel} data={data} />
      )}
    </section>
  );
}
