// Every query that Grafana is given, read from the files that it is given.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { alertRules } from '../../dashboards/render/alerts.js';
import { dashboardFiles, GRAFANA_DASHBOARDS } from '../../dashboards/render/dashboards.js';
import { samplesUntil } from '../../server/demo/samples.js';
import { T0 } from '../support/otlp.js';

export const HOUR = 3_600_000;
/** The demo as it was at a fixed time, so that every run of the tests sees the same. */
export const DEMO = { samples: () => samplesUntil(T0), view: { from: T0 - 73 * HOUR, to: T0 } };

export const dashboards: any[] = Object.values(dashboardFiles()).map((json) => JSON.parse(json));
export const rules: any[] = JSON.parse(JSON.stringify(alertRules())).groups[0].rules;

/** Each is named `dashboard/panel`, and a second query of a panel by its refId too. */
export const targets = GRAFANA_DASHBOARDS.flatMap(({ id, panels }, dashboard) =>
  panels.flatMap((panel, place) =>
    (dashboards[dashboard].panels[place].targets as any[]).map(({ refId, rawSql, format }, index) => ({
      name: `${id}/${panel.id}${index > 0 ? `/${refId}` : ''}`,
      panel,
      refId: refId as string,
      format: format as number,
      sql: rawSql as string,
    })),
  ),
);

export const variables: Record<string, string> = Object.fromEntries(
  dashboards
    .flatMap(({ templating }) => templating.list ?? [])
    .filter(({ type }) => type === 'query')
    .map(({ name, query }) => [name, query.rawSql]),
);

export const alerts: Record<string, { sql: string; windowMs: number; above: number }> = Object.fromEntries(
  rules.map(({ uid, data: [query, , threshold] }) => [
    uid.replace('spanwake-', ''),
    {
      sql: query.model.rawSql,
      windowMs: query.relativeTimeRange.from * 1000,
      above: threshold.model.conditions[0].evaluator.params[0],
    },
  ]),
);

/** The queries of docs/sql.md, by the comment that each begins with. */
export function documentedQueries() {
  const page = readFileSync(join(import.meta.dirname, '../../docs/sql.md'), 'utf8');
  return Object.fromEntries([...page.matchAll(/```sql\n-- (.*)\n([^`]+)```/g)].map(([, title, sql]) => [title, sql]));
}
