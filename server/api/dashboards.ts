import { FILTERS } from '../../model/dashboard.js';
import { Refusal } from '../../model/errors.js';
import { isOneOf } from '../../model/vocabulary.js';
import { DAY_MS } from '../../model/time.js';
import { filterChoices, listDashboards, panelData, type Selection } from '../../query/panels.js';
import type { Api } from './context.js';

/** ClickHouse's `DateTime` ends soon after. */
const LATEST = Date.UTC(2100, 0);

export function dashboardRoutes(app: Api): void {
  app.get('/api/dashboards', (context) => context.json(listDashboards()));
  app.get('/api/dashboards/:dashboard/panels/:panel', async (context) => {
    const { dashboard, panel } = context.req.param();
    return context.json(await panelData(context.var.reader, dashboard, panel, readSelection(context.req.query())));
  });
  app.get('/api/filters/:filter', async (context) => {
    const filter = context.req.param('filter');
    if (!isOneOf(FILTERS, filter)) throw new Refusal('not-found', `The filters are ${FILTERS.join(', ')}.`);
    return context.json(await filterChoices(context.var.reader, filter, readSelection(context.req.query())));
  });
}

function readSelection(query: Record<string, string>): Selection {
  const time = (name: string, otherwise: number): number => {
    if (!query[name]) return otherwise;
    if (/^\d+$/.test(query[name]) && Number(query[name]) <= LATEST) return Number(query[name]);
    throw new Refusal('bad-request', `"${name}" must be a time before 2100, in milliseconds since 1970.`);
  };
  const to = time('to', Date.now());
  const from = time('from', Math.max(0, to - DAY_MS));
  if (from > to) throw new Refusal('bad-request', '"from" is after "to".');
  return { from, to, filters: Object.fromEntries(FILTERS.map((name) => [name, query[name] ?? ''])) };
}
