import { Refusal } from '../../model/errors.js';
import { diffRuns } from '../../query/diff/compare.js';
import { explainRun } from '../../query/why/explain.js';
import type { Api } from './context.js';
import { parameters, text } from './parameters.js';

/** Why a run went as it did, and how it differs from another. */
export function insightRoutes(app: Api): void {
  app.get('/api/runs/:run/why', async (context) => {
    const { tenant } = parameters(context, { tenant: text });
    return context.json(await explainRun(context.var.reader, context.req.param('run'), tenant));
  });
  app.get('/api/diff', async (context) => {
    const { a, b, tenant } = parameters(context, { a: text, b: text, tenant: text });
    if (a === undefined || b === undefined) throw new Refusal('bad-request', 'Name two runs: /api/diff?a=RUN&b=RUN.');
    return context.json(await diffRuns(context.var.reader, a, b, tenant));
  });
}
