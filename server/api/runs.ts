import { Readable } from 'node:stream';
import type { Context } from 'hono';
import type { RunDetail } from '../../model/api/run-detail.js';
import { listAudit } from '../../query/audit.js';
import { exportRun } from '../../query/export/export-run.js';
import { openRun, resolveRun, runOfSpan } from '../../query/resolve-run.js';
import { runDetail } from '../../query/runs/detail.js';
import { countRuns, filterChoices, listRuns } from '../../query/runs/list.js';
import { runLog } from '../../query/runs/log.js';
import { listSessions, readSession } from '../../query/runs/sessions.js';
import { listPrompts, readStep } from '../../query/runs/steps.js';
import type { Api, ApiEnv } from './context.js';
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

/** One run, named by a run id, a trace id or a unique prefix. */
export function runRoutes(app: Api): void {
  app.get('/api/runs/:run', async (context) => context.json(await detail(context, context.req.param('run'))));
  app.get('/api/runs/:run/log', async (context) =>
    context.json(runLog(await detail(context, context.req.param('run')))),
  );
  app.get('/api/runs/:run/prompts', async (context) => {
    const { limit, cursor, ...filters } = parameters(context, { tenant: text, agent: text, ...pagingParameters(20) });
    return context.json(await listPrompts(context.var.reader, context.req.param('run'), filters, { limit, cursor }));
  });
  app.get('/api/runs/:run/export', async (context) => {
    const { reader } = context.var;
    const lines = await exportRun(reader, await resolveRun(reader, context.req.param('run'), tenantOf(context)));
    const body = Readable.toWeb(Readable.from(lines, { objectMode: false })) as ReadableStream;
    return context.body(body, 200, { 'Content-Type': 'application/json' });
  });
  app.get('/api/steps/:span', async (context) => {
    const { reader } = context.var;
    const span = context.req.param('span');
    const { tenant, runId } = await runOfSpan(reader, span, tenantOf(context));
    return context.json(await readStep(reader, runId, span, tenant));
  });
  app.get('/api/runs/:run/steps/:span', async (context) => {
    const { run, span } = context.req.param();
    return context.json(await readStep(context.var.reader, run, span, tenantOf(context)));
  });
}

async function detail(context: Context<ApiEnv>, run: string): Promise<RunDetail> {
  const { reader } = context.var;
  return runDetail(reader, await openRun(reader, run, tenantOf(context)));
}

function tenantOf(context: Context): string | undefined {
  return parameters(context, { tenant: text }).tenant;
}
