import { z } from 'zod';
import type { RescoreProgress } from '../../model/drift.js';
import { Refusal } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import { driftCalibration } from '../../query/drift-calibration.js';
import type { Collector } from '../collector.js';
import { scoredRuns } from '../drift/queue.js';
import { answerRequest } from '../drift/request.js';
import { ModelUnavailable } from '../drift/scorer-pool.js';
import { jsonBody, limitBody } from './body.js';
import type { Api } from './context.js';
import { parameters, text } from './parameters.js';

const MOST_MIB = 8;
const RUNS_IN_PAGE = 128;

const sinceMs = z.coerce.number().int().min(0).max(4e12).default(0);
const CALIBRATION = { sinceMs, service: text, topology: text, agent: text };
const rescoreSchema = z.object({
  sinceMs,
  after: z.tuple([z.string().regex(/^\d{1,16}$/), z.string(), z.string()]).optional(),
});

export function driftRoutes(app: Api, { drift, settings, storage }: Collector): void {
  const limit = limitBody(mebibytes(MOST_MIB), `A trajectory may be ${MOST_MIB} MiB at most.`);
  const withModel = async <T>(work: () => Promise<T>): Promise<T> => {
    if (!settings.drift)
      throw new Refusal('unavailable', 'Drift scoring is off. Start the collector without --drift off.');
    return work().catch((error: unknown) => {
      throw error instanceof ModelUnavailable ? new Refusal('unavailable', error.message) : error;
    });
  };

  app.post('/api/drift', limit, async (context) => {
    const body = await context.req.text();
    return context.json(
      await withModel(() => answerRequest(body, settings, (trajectory) => drift.model.run('score', trajectory))),
    );
  });

  app.get('/api/drift/calibration', async (context) =>
    context.json(await driftCalibration(context.var.reader, parameters(context, CALIBRATION))),
  );

  // One page a request, so that the caller sees progress, and can stop.
  app.post('/api/drift/rescore', limit, async (context) => {
    const page = await jsonBody(context, rescoreSchema);
    const runs = await scoredRuns(storage.database, {
      ...page,
      tenant: context.var.reader.tenant,
      limit: RUNS_IN_PAGE,
    });
    await withModel(() => drift.rescore(runs));
    const left = (runs.at(0)?.left ?? 0) - runs.length;
    const last = runs[runs.length - 1];
    return context.json<RescoreProgress>({
      rescored: runs.length,
      left,
      after: left > 0 ? [last.startUs, last.tenant, last.runId] : undefined,
    });
  });
}
