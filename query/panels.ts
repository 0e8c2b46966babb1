import { choicesSql, filterLabel } from '../dashboards/filters.js';
import { DASHBOARDS } from '../dashboards/index.js';
import { replaceConditions } from '../dashboards/sql.js';
import type { Cell, Column, DashboardInfo, FilterName, Filters, PanelData } from '../model/dashboard.js';
import { Refusal } from '../model/errors.js';
import type { Params } from '../storage/database.js';
import type { Reader } from './reader.js';

/** Times are in milliseconds. */
export interface Selection {
  from: number;
  to: number;
  filters: Filters;
}

const MOST_STEPS = 120;
const DAY = 86_400;
/** In seconds. The least is how often metrics are usually sent. */
const STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

export function listDashboards(): DashboardInfo[] {
  return DASHBOARDS.map(({ filters, panels, ...dashboard }) => ({
    ...dashboard,
    filters: filters.map((name) => ({ name, label: filterLabel(name) })),
    panels: panels.map((panel) => ({ ...panel, sql: undefined })),
  }));
}

export async function panelData(
  { readOnly }: Reader,
  dashboardId: string,
  panelId: string,
  selection: Selection,
): Promise<PanelData> {
  const panel = DASHBOARDS.find(({ id }) => id === dashboardId)?.panels.find(({ id }) => id === panelId);
  if (!panel) throw new Refusal('not-found', `No panel "${panelId}" is on a dashboard "${dashboardId}".`);
  const { columns } = panel;
  const { from, to } = selection;
  const rows = await readOnly.rows<Record<string, Cell>>(...bind(panel.sql, selection));
  return {
    columns,
    rows: rows.map((row) => columns.map((column) => toCell(row[column.name], column))),
    from,
    to,
    stepMs: stepSeconds(selection) * 1000,
  };
}

export async function filterChoices({ readOnly }: Reader, filter: FilterName, selection: Selection): Promise<string[]> {
  const rows = await readOnly.rows<{ choice: string }>(...bind(choicesSql(filter), selection));
  return rows.map(({ choice }) => choice);
}

/** A panel's query as ClickHouse takes it. Values travel as parameters only. */
function bind(sql: string, selection: Selection): [query: string, params: Params] {
  const { from, to, filters } = selection;
  return [
    replaceConditions(sql, (filter, condition) => (filters[filter as FilterName] ? condition : '1')),
    { ...filters, from, to, step: stepSeconds(selection) },
  ];
}

function stepSeconds({ from, to }: Selection): number {
  const least = (to - from) / 1000 / MOST_STEPS;
  return STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
}

/** Every time in the views is UTC, and a server may be set to quote large integers. */
function toCell(cell: Cell, { unit }: Column): Cell {
  if (typeof cell !== 'string' || unit === 'text') return cell;
  return unit === 'time' ? Date.parse(`${cell.replace(' ', 'T')}Z`) : Number(cell);
}
