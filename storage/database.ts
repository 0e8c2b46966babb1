import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ClickHouseLogLevel, createClient, type ClickHouseClient, type ClickHouseSettings } from '@clickhouse/client';
import { checkWrites, machineTime } from './engine/lost-writes.js';

export interface Login {
  username: string;
  password: string;
}

/** Plain data, so that it can be handed to a worker. */
export interface Connection extends Login {
  url: string;
  database: string;
  /** Set on the collector's own login, when the tables are sharded. */
  cluster?: Cluster;
  /** Set on the collector's own login to the embedded engine, whose writes must be checked. */
  embedded?: boolean;
}

export interface Cluster {
  /** As in the servers' `remote_servers`. */
  name: string;
  /** The HTTP address of every server in it. */
  nodes: string[];
}

export type Params = Record<string, unknown>;

/** For a query with a large `hexSet` or `textSet`. */
export const LONG_QUERY = { max_query_size: String(2 ** 28) };

const TIMEOUT_MS = 120_000;

/** An insert returns once its shards have it. Tables that are joined are sharded alike, so each shard joins its own. */
const SHARDED: ClickHouseSettings = { distributed_foreground_insert: 1, distributed_product_mode: 'local' };

/** ClickHouse over HTTP: the one storage path, for the embedded engine and for servers alike. */
export class Database {
  readonly connection: Connection;
  readonly timeoutMs: number;
  private readonly client: ClickHouseClient;

  constructor(connection: Connection, timeoutMs = TIMEOUT_MS) {
    this.connection = connection;
    this.timeoutMs = timeoutMs;
    const { url, database, username, password, cluster } = connection;
    this.client = createClient({
      ...{ url, database, username, password },
      clickhouse_settings: cluster && SHARDED,
      application: 'spanwake',
      request_timeout: timeoutMs,
      max_open_connections: 16,
      // Its log would quote queries, and queries can hold users' text.
      log: { level: ClickHouseLogLevel.OFF },
    });
  }

  /** The same database, for a read-only login: that may not change any setting. */
  connectionAs(login: Login): Connection {
    return { url: this.connection.url, database: this.connection.database, ...login };
  }

  async command(query: string, params?: Params, settings?: ClickHouseSettings): Promise<void> {
    const began = machineTime();
    await this.client.command({
      query,
      query_params: params,
      clickhouse_settings: { async_insert: 0, wait_end_of_query: 1, ...settings },
    });
    await this.confirm(began);
  }

  /** Rows as objects. Without `settings` it works for a read-only login too. */
  async rows<Row>(query: string, params?: Params, settings?: ClickHouseSettings): Promise<Row[]> {
    const result = await this.client.query({
      query,
      query_params: params,
      format: 'JSONEachRow',
      clickhouse_settings: settings,
    });
    return result.json<Row>();
  }

  /** The raw output of a query, in the format that the query or `default_format` names. */
  async stream(query: string, params?: Params, settings?: ClickHouseSettings, signal?: AbortSignal): Promise<Readable> {
    const result = await this.client.exec({
      query,
      query_params: params,
      clickhouse_settings: settings,
      abort_signal: signal,
    });
    return result.stream;
  }

  async rowBinary(query: string, params?: Params): Promise<Buffer> {
    return Buffer.concat(await (await this.stream(`${query}\nFORMAT RowBinary`, params, LONG_QUERY)).toArray());
  }

  async insertEncoded(
    table: string,
    columns: readonly string[],
    format: 'Native' | 'RowBinary',
    chunks: Buffer[],
  ): Promise<void> {
    const began = machineTime();
    const { stream } = await this.client.exec({
      query: `INSERT INTO ${table} (${columns.map((name) => `\`${name}\``).join(', ')}) FORMAT ${format}`,
      values: Readable.from(chunks, { objectMode: false }),
      // Batches are large already, and must be on disk when the call returns. Repeats within one are rare.
      clickhouse_settings: { async_insert: 0, optimize_on_insert: 0 },
    });
    await finished(stream.resume());
    await this.confirm(began);
  }

  async insert(table: string, values: object[]): Promise<void> {
    const began = machineTime();
    await this.client.insert({ table, values, format: 'JSONEachRow', clickhouse_settings: { async_insert: 0 } });
    await this.confirm(began);
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async confirm(since: number): Promise<void> {
    if (this.connection.embedded) await checkWrites(this, since);
  }
}

/**
 * A set for `IN`, of more ids than parameters can carry. It is one literal in the query's body, which ClickHouse
 * also plans much faster than an array. Only hex digits can get into it.
 */
export function hexSet(ids: Iterable<string>): string {
  const list = [...ids].join(',');
  if (/[^0-9a-f,]/.test(list)) throw new Error('An id in a set is not hex.');
  return `(SELECT arrayJoin(splitByChar(',', '${list}')))`;
}

/** The same, for any text. */
export function textSet(texts: Iterable<string>): string {
  const encoded = [...texts].map((text) => Buffer.from(text).toString('hex'));
  return `(SELECT unhex(arrayJoin(splitByChar(',', '${encoded.join(',')}'))))`;
}

/** A client that lives as long as one piece of work. */
export function withDatabase<T>(
  connection: Connection,
  work: (database: Database) => Promise<T>,
  timeoutMs?: number,
): Promise<T> {
  const database = new Database(connection, timeoutMs);
  return work(database).finally(() => database.close());
}
