import { Readable } from 'node:stream';
import type { Context } from 'hono';
import type { RunDetail } from '../../model/api/run-detail.js';
import { Refusal } from '../../model/errors.js';
import { diffRuns } from '../../query/diff/compare.js';
import { exportRun } from '../../query/export/export-run.js';
import { openRun, resolveRun, runOfSpan } from '../../query/resolve-run.js';
import { runDetail } from '../../query/runs/detail.js';
import { runLog } from '../../query/runs/log.js';
import { listPrompts, readStep } from '../../query/runs/steps.js';
import { explainRun } from '../../query/why/explain.js';
import type { Api, ApiEnv } from './context.js';
import { pagingParameters, parameters, text } from './parameters.js';

/** Routes about particular runs, each named by a run id, a trace id or a unique prefix. */
export function runRoutes(app: Api): void {
  app.get('/api/runs/:run', async (context) => context.json(await detail(context, context.req.param('run'))));
  app.get('/api/runs/:run/log', async (context) =>
    context.json(runLog(await detail(context, context.req.param('run')))),
  );
  app.get('/api/runs/:run/why', async (context) =>
    context.json(await explainRun(context.var.reader, context.req.param('run'), tenantOf(context))),
  );
  app.get('/api/diff', async (context) => {
    const { a, b, tenant } = parameters(context, { a: text, b: text, tenant: text });
    if (a === undefined || b === undefined) throw new Refusal('bad-request', 'Name two runs: /api/diff?a=RUN&b=RUN.');
    return context.json(await diffRuns(context.var.reader, a, b, tenant));
  });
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
