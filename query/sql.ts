import type { Readable } from 'node:stream';
import { ClickHouseError, type ClickHouseSettings } from '@clickhouse/client';
import { Refusal } from '../model/errors.js';
import type { Reader } from './reader.js';

/** Runs a user's query, and streams its output in any ClickHouse format. */
export async function runSql(
  { readOnly, database }: Reader,
  query: string,
  format: string,
  signal?: AbortSignal,
): Promise<Readable> {
  const settings = { default_format: format } as ClickHouseSettings;
  // A server with no read-only login configured is asked through the collector's own.
  if (readOnly === database) settings.readonly = '1';
  try {
    return await readOnly.stream(query, undefined, settings, signal);
  } catch (error) {
    throw error instanceof ClickHouseError ? new Refusal('bad-request', error.message.trim()) : error;
  }
}
