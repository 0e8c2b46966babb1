// Dashboards as the HTTP API describes them. Grafana's JSON is made from the same definitions.

export const FILTERS = ['tenant', 'environment', 'service', 'run_name', 'version', 'agent', 'model'] as const;
export type FilterName = (typeof FILTERS)[number];

/** One value each. A filter that is missing or empty lets everything through. */
export type Filters = Partial<Record<FilterName, string>>;

/** `ratio` runs from 0 to 1 and is shown as a percentage. A `time` is in milliseconds since 1970. */
export type Unit = 'count' | 'number' | 'ms' | 'usd' | 'ratio' | 'bytes' | 'per-second' | 'time' | 'text';

/**
 * - `stat`: one row, and each column is a figure.
 * - `timeseries`: `time`, ascending, then either a column for each line, or `series` and one value. Empty steps are left out.
 * - `bars`: a label, then one or more values, in the order to draw.
 * - `table`: any rows.
 */
export type PanelKind = 'stat' | 'timeseries' | 'bars' | 'table';

/** A cell opens the run in its row's `run_id` and `tenant`, or a dashboard with a filter set to the cell's value. */
export type ColumnLink = { to: 'run' } | { to: 'dashboard'; dashboard: string; filter: FilterName };

export interface Column {
  name: string;
  label: string;
  unit: Unit;
  link?: ColumnLink;
  /** A value above this deserves attention. */
  warnAbove?: number;
  /** It is there only for a link. */
  hidden?: boolean;
}

export interface PanelInfo<Kind extends string = PanelKind> {
  /** Unique within its dashboard. */
  id: string;
  title: string;
  description: string;
  kind: Kind;
  /** In the order of each row's cells. */
  columns: Column[];
  /** Out of 24. Panels fill rows from left to right. */
  width: number;
  /** In Grafana's grid units, which are about 38 pixels. */
  height: number;
  /** Its values add up: draw them as stacked bars, with a missing one as zero. */
  stacked?: boolean;
  /** Shown when there are no rows: what would fill it. */
  empty: string;
}

/** `GET /api/dashboards` returns a list of these. */
export interface DashboardInfo {
  id: string;
  title: string;
  question: string;
  /** `GET /api/filters/NAME?from=&to=` returns a filter's choices as a list of strings. */
  filters: { name: FilterName; label: string }[];
  panels: PanelInfo[];
}

/** NULL means unknown, never zero. */
export type Cell = string | number | boolean | null;

/** `GET /api/dashboards/ID/panels/ID?from=&to=&agent=…`, with times in milliseconds. The default is the last day. */
export interface PanelData {
  columns: Column[];
  rows: Cell[][];
  from: number;
  to: number;
  /** The width of a time series' steps, which begin at multiples of it. */
  stepMs: number;
}

/** The colours of series whose names mean something. */
export const SERIES_COLOURS: Record<string, 'green' | 'red' | 'orange' | 'yellow' | 'blue' | 'purple' | 'gray'> = {
  completed: 'green',
  error: 'red',
  cancelled: 'orange',
  waiting: 'yellow',
  running: 'blue',
  unknown: 'gray',
  allow: 'green',
  deny: 'red',
  rewrite: 'purple',
  escalate: 'yellow',
};
