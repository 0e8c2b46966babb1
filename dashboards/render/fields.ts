import {
  DashboardLinkBuilder,
  ThresholdsMode,
  type DashboardLink,
  type DynamicConfigValue,
} from '@grafana/grafana-foundation-sdk/dashboard';
import type { Column, ColumnLink, FilterName, Unit } from '../../model/dashboard.js';
import { dashboardUid } from './query.js';

export const UNITS: Record<Unit, string> = {
  count: 'short',
  number: 'none',
  ms: 'ms',
  usd: 'currencyUSD',
  ratio: 'percentunit',
  bytes: 'bytes',
  'per-second': 'cps',
  time: 'dateTimeAsIso',
  // Without this, Grafana shows a run id such as 12e4 as a number.
  text: 'string',
};

/** How one column is shown. `filters` are those of its dashboard, which a link carries along. */
export function columnProperties(
  { label, unit, link, warnAbove, hidden }: Column,
  filters: readonly FilterName[],
): DynamicConfigValue[] {
  const properties = {
    displayName: label,
    unit: UNITS[unit],
    decimals: unit === 'number' ? 2 : undefined,
    // A panel's own text for no rows would otherwise fill every NULL cell.
    noValue: '–',
    links: link && [cellLink(link, filters)],
    thresholds: warnAbove === undefined ? undefined : thresholds(warnAbove),
    'custom.hidden': hidden,
  };
  return Object.entries(properties).flatMap(([id, value]) => (value === undefined ? [] : [{ id, value }]));
}

/** A step includes its own value, so the warning begins just above it. */
export function thresholds(warnAbove?: number): {
  mode: ThresholdsMode;
  steps: { value: number | null; color: string }[];
} {
  const warning = warnAbove === undefined ? [] : [{ value: warnAbove + 1e-9, color: 'orange' }];
  return { mode: ThresholdsMode.Absolute, steps: [{ value: null, color: 'text' }, ...warning] };
}

function cellLink(link: ColumnLink, filters: readonly FilterName[]): DashboardLink {
  const [title, dashboard, variables] =
    link.to === 'run'
      ? [
          'Open this run',
          'run',
          ['run_id', 'tenant'].map((name) => `var-${name}=\${__data.fields.${name}:percentencode}`),
        ]
      : [
          'Filter by this',
          link.dashboard,
          filters.map((name) =>
            name === link.filter ? `var-${name}=\${__value.raw:percentencode}` : `\${${name}:queryparam}`,
          ),
        ];
  const query = [...variables, '${__url_time_range}'].join('&');
  return new DashboardLinkBuilder(title).url(`/d/${dashboardUid(dashboard)}?${query}`).build();
}
