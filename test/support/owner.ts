import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDatabase, type Database } from '../../storage/database.js';
import type { TestCollector } from './collector.js';

export const ownerPassword = ({ data }: TestCollector) => readFileSync(join(data, 'engine-password'), 'utf8').trim();

/** Works as the collector's own login, which reads the tables behind the views. */
export function asOwner<T>(collector: TestCollector, work: (database: Database) => Promise<T>) {
  const login = { username: 'spanwake', password: ownerPassword(collector) };
  return withDatabase({ url: collector.sqlUrl, database: 'spanwake', ...login }, work);
}
