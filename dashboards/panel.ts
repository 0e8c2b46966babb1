import type { Column, FilterName, PanelInfo, PanelKind, Unit } from '../model/dashboard.js';

/** A panel is defined once, and drawn by both Grafana and the portal. `sql.ts` tells how its query is written. */
export interface Panel<Kind extends string = PanelKind> extends PanelInfo<Kind> {
  sql: string;
}

export interface Dashboard<AnyPanel = Panel> {
  id: string;
  title: string;
  question: string;
  filters: readonly FilterName[];
  panels: AnyPanel[];
}

/** Unless it is given, the label is the name in words, less its unit. */
export function column(name: string, unit: Unit = 'text', more: Partial<Column> = {}): Column {
  const words = name.replace(/_(ms|usd)$/, '').replaceAll('_', ' ');
  return { name, label: words[0].toUpperCase() + words.slice(1), unit, ...more };
}

/** A count of things that should not happen. */
export function trouble(name: string, unit: Unit = 'count'): Column {
  return column(name, unit, { warnAbove: 0 });
}

/** A column whose cells open a dashboard, filtered to their value. */
export function filterColumn(filter: FilterName, dashboard = 'overview'): Column {
  return column(filter, 'text', { link: { to: 'dashboard', dashboard, filter } });
}

export const TIME = column('time', 'time');
export const SERIES = column('series');
/** Every table of runs ends with these. */
export const RUN_LINK = [
  column('run_id', 'text', { label: 'Run', link: { to: 'run' } }),
  column('tenant', 'text', { hidden: true }),
];

export const P50 = column('p50_ms', 'ms', { label: 'p50' });
export const P95 = column('p95_ms', 'ms', { label: 'p95' });

export const NO_RUNS = 'No runs in this range. Point an OTLP exporter at Spanwake, or run `spanwake import PATH`.';
export const NO_USAGE = 'No model calls in this range. They come from spans that name a model and its token usage.';
export const NO_DECISIONS =
  'No decisions in this range. They come from guardrail and approval spans. For SwarmKit, run `spanwake import --follow WORKSPACE`.';
export const SCORES_NEED =
  'Scoring needs the goal and the answer: turn on content capture, or for SwarmKit run `spanwake import --follow WORKSPACE`.';
export const NO_SCORES = `No scored runs in this range. ${SCORES_NEED}`;
