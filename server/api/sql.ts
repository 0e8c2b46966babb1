import { Readable } from 'node:stream';
import { runSql } from '../../query/sql.js';
import { limitBody } from './body.js';
import type { Api } from './context.js';

/** ClickHouse's own default limit. */
const LONGEST_QUERY = 256 * 1024;

export function sqlRoutes(app: Api): void {
  const limit = limitBody(LONGEST_QUERY, `A query may be ${LONGEST_QUERY / 1024} KiB at most.`);
  app.post('/api/sql', limit, async (context) => {
    const { req: request } = context;
    const output = await runSql(
      context.var.reader,
      await request.text(),
      request.query('format') ?? 'JSONEachRow',
      request.raw.signal,
    );
    // Whatever the format, a browser must not take stored text for a page.
    const headers = { 'Content-Type': 'text/plain; charset=utf-8', 'X-Content-Type-Options': 'nosniff' };
    return context.body(Readable.toWeb(output) as ReadableStream, 200, headers);
  });
}
