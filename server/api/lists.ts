import { listAudit } from '../../query/audit.js';
import { countRuns, filterChoices, listRuns } from '../../query/runs/list.js';
import { listSessions, readSession } from '../../query/runs/sessions.js';
import type { Api } from './context.js';
import { filterParameters, pagingParameters, parameters, text } from './parameters.js';

const LIST = { ...filterParameters, ...pagingParameters() };

/** Lists of runs, sessions and decisions. */
export function listRoutes(app: Api): void {
  app.get('/api/runs', async (context) => {
    const { limit, cursor, ...filters } = parameters(context, LIST);
    return context.json(await listRuns(context.var.reader, filters, { limit, cursor }));
  });
  app.get('/api/totals', async (context) =>
    context.json(await countRuns(context.var.reader, parameters(context, filterParameters))),
  );
  app.get('/api/filters', async (context) =>
    context.json(await filterChoices(context.var.reader, parameters(context, filterParameters))),
  );
  app.get('/api/sessions', async (context) => {
    const { limit, cursor, ...filters } = parameters(context, LIST);
    return context.json(await listSessions(context.var.reader, filters, { limit, cursor }));
  });
  app.get('/api/sessions/:session', async (context) => {
    const { tenant, ...paging } = parameters(context, { tenant: text, ...pagingParameters() });
    return context.json(await readSession(context.var.reader, context.req.param('session'), tenant, paging));
  });
  app.get('/api/audit', async (context) => {
    const shape = { ...filterParameters, ...pagingParameters(50, 20_000), kind: text, verdict: text };
    const { limit, cursor, ...filters } = parameters(context, shape);
    return context.json(await listAudit(context.var.reader, filters, { limit, cursor }));
  });
}
