import { Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ApiError } from '../../model/api.js';
import { messageOf, Refusal } from '../../model/errors.js';
import { STATUS_CODES } from '../../receiver/replies.js';
import { safeReason } from '../../storage/failures.js';
import { guardRoutes } from '../access/guard.js';
import type { Collector } from '../collector.js';
import { adminRoutes } from './admin.js';
import type { Api, ApiEnv } from './context.js';
import { dashboardRoutes } from './dashboards.js';
import { driftRoutes } from './drift.js';
import { listRoutes } from './lists.js';
import { operationRoutes } from './operation.js';
import { portalRoutes } from './portal.js';
import { runRoutes } from './runs.js';
import { sqlRoutes } from './sql.js';
import { tailRoutes } from './tail.js';

/** Everything on the HTTP port but OTLP. */
export function createApp(collector: Collector): Api {
  const app = new Hono<ApiEnv>();
  guardRoutes(app, collector);

  operationRoutes(app, collector);
  adminRoutes(app, collector);
  sqlRoutes(app);
  driftRoutes(app, collector);
  listRoutes(app);
  runRoutes(app);
  tailRoutes(app, collector);
  dashboardRoutes(app);
  portalRoutes(app);

  app.notFound((context) =>
    context.json<ApiError>({ error: `Nothing is served at ${context.req.method} ${context.req.path}.` }, 404),
  );
  app.onError((error, context) => {
    if (error instanceof Refusal) {
      if (error.reason === 'unauthenticated') context.header('WWW-Authenticate', 'Bearer');
      return context.json<ApiError>({ error: error.message }, STATUS_CODES[error.reason].http as ContentfulStatusCode);
    }
    // The route and not the path, and no message of ClickHouse's: both can quote what the user searched for.
    collector.log.error({ route: context.req.routePath, reason: safeReason(error) }, 'a request failed');
    return context.json<ApiError>({ error: `The request failed: ${messageOf(error)}` }, 500);
  });
  return app;
}
