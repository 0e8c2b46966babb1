import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cell, PanelData, PanelInfo, PanelKind } from '../../model/dashboard.js';
import { useApi, withQuery, type Query } from '../api/client.js';
import { Swatch } from '../ui/facts.js';
import { Pending } from '../ui/notice.js';
import { Table } from '../ui/table.js';
import { CellValue } from './cell.js';
import { hueOf } from './colours.js';
import { TimeChart } from './time-chart.js';

/** In pixels: Grafana's row, a little tighter. */
const GRID_UNIT = 32;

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

function Bars({ panel, data: { columns, rows } }: DrawingProps): ReactNode {
  const values = [...columns.keys()].filter((index) => index > 0 && !columns[index].hidden);
  const longest = Math.max(...rows.flatMap((row) => values.map((index) => Number(row[index])))) || 1;
  const hue = (label: unknown, index: number): string =>
    values.length > 1 ? hueOf(columns[index].label, index - 1) : hueOf(String(label), 0);
  return (
    <div className="scroller" tabIndex={0} role="group" aria-label={panel.title}>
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
    </div>
  );
}

function Rows({ panel, data: { columns, rows } }: DrawingProps): ReactNode {
  return (
    <div className="scroller" tabIndex={0} role="group" aria-label={panel.title}>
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
    </div>
  );
}

const DRAWINGS: Record<PanelKind, (props: DrawingProps) => ReactNode> = {
  stat: Stat,
  timeseries: TimeChart,
  bars: Bars,
  table: Rows,
};

export function Panel({ dashboard, panel, query }: { dashboard: string; panel: PanelInfo; query: Query }): ReactNode {
  const { data, error } = useApi<PanelData>(withQuery(`/dashboards/${dashboard}/panels/${panel.id}`, query), {
    keepPreviousData: true,
    revalidateOnFocus: false,
    shouldRetryOnError: false,
  });
  const Drawing = DRAWINGS[panel.kind];
  return (
    <section
      className="card panel"
      data-panel={panel.kind}
      aria-label={panel.title}
      style={{ gridColumn: `span ${panel.width}`, minHeight: panel.kind === 'stat' ? 82 : panel.height * GRID_UNIT }}
    >
      <div className="row heading" title={panel.description}>
        <h2 className="clip">{panel.title}</h2>
        <Info role="img" aria-label={panel.description} />
      </div>
      {error || !data ? (
        <Pending error={error} />
      ) : data.rows.length ? (
        <Drawing panel={panel} data={data} />
      ) : (
        <p className="notice">{panel.empty}</p>
      )}
    </section>
  );
}
