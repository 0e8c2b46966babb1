import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import type { FilterName } from '../../model/dashboard.js';
import { choicesSql, filterLabel } from '../filters.js';
import { DASHBOARDS } from '../index.js';
import type { Dashboard } from '../panel.js';
import { RUN, type GrafanaPanel } from '../panels/run.js';
import { renderPanel } from './panels.js';
import { DATA_SOURCE, dashboardUid, grafanaSql } from './query.js';

export const GRAFANA_DASHBOARDS: Dashboard<GrafanaPanel>[] = [...DASHBOARDS, RUN];

const TAG = 'spanwake';
/** That of the plugin's own dashboards, which Grafana 11.6 and later all read. */
const SCHEMA_VERSION = 39;

/** Each dashboard's file name, and its JSON. */
export function dashboardFiles(): Record<string, string> {
  return Object.fromEntries(
    GRAFANA_DASHBOARDS.map((dashboard) => [`${dashboard.id}.json`, `${JSON.stringify(render(dashboard), null, 2)}\n`]),
  );
}

/** Grafana numbers a dashboard's panels. */
export function panelNumber(dashboardId: string, panelId: string): number {
  const { panels = [] } = GRAFANA_DASHBOARDS.find(({ id }) => id === dashboardId) ?? {};
  return panels.findIndex(({ id }) => id === panelId) + 1;
}

function render({ id, title, question, filters, panels }: Dashboard<GrafanaPanel>): grafana.Dashboard {
  const others = new grafana.DashboardLinkBuilder('Spanwake')
    .type(grafana.DashboardLinkType.Dashboards)
    .tags([TAG])
    .includeVars(true)
    .keepTime(true);
  const builder = new grafana.DashboardBuilder(`${title}: ${question[0].toLowerCase()}${question.slice(1)}`)
    .uid(dashboardUid(id))
    .description(question)
    .tags([TAG])
    .time({ from: 'now-24h', to: 'now' })
    .refresh('1m')
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(others)
    .variables(filters.map(filterVariable));
  if (id === RUN.id)
    builder.withVariable(new grafana.TextBoxVariableBuilder('run_id').label('Run id').defaultValue(''));
  for (const panel of panels)
    builder.withPanel({ build: () => renderPanel(panel, panelNumber(id, panel.id), filters) });
  return { ...builder.build(), schemaVersion: SCHEMA_VERSION };
}

/** One value or All. Grafana joins several values with commas, and a name can hold a comma. */
function filterVariable(filter: FilterName): grafana.QueryVariableBuilder {
  return new grafana.QueryVariableBuilder(filter)
    .label(filterLabel(filter))
    .datasource(DATA_SOURCE)
    .query({ refId: filter, queryType: 'sql', rawSql: grafanaSql(choicesSql(filter)) })
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .includeAll(true)
    .current({ text: 'All', value: '$__all' });
}
