import type { Right } from '../../model/access.js';
import type { Api } from '../api/context.js';
import type { Collector } from '../collector.js';
import { scopeOf } from './access.js';

const READ: Right[] = ['read', 'admin'];
/** An importer sends records, and then waits for them; a runtime checks its own drift. */
const SEND_OR_READ: Right[] = [...READ, 'ingest', 'gateway'];

/** The rights of which a caller needs one. The portal's files and the health checks need no key. */
function rightsFor(path: string): Right[] | undefined {
  if (path.startsWith('/metrics')) return ['metrics', 'admin'];
  if (path.startsWith('/api/admin') || path === '/api/drift/rescore') return ['admin'];
  if (path === '/api/flush' || path === '/api/drift') return SEND_OR_READ;
  return path.startsWith('/api') ? READ : undefined;
}

/** Runs before every route, so that a new one under /api is closed, and scoped to its caller, by default. */
export function guardRoutes(app: Api, collector: Collector): void {
  const { access } = collector;
  app.use(async (context, next) => {
    const { req: request } = context;
    access.checkProvenance({ host: request.header('host'), origin: request.header('origin') });
    const rights = rightsFor(request.path);
    if (!rights) return next();
    const caller = access.admit(request.header('authorization'), rights);
    context.set('caller', caller);
    context.set('reader', collector.reader(scopeOf(caller)));
    await next();
  });
}
