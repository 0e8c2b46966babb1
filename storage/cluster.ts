import { messageOf, UserError } from '../model/errors.js';
import { withDatabase, type Cluster, type Connection, type Database } from './database.js';
import { hostAndPort } from './ports.js';

/** Looks a cluster up on one of its servers. That knows only the others' native ports, so `nodes` may be needed. */
export async function findCluster(connection: Connection, name: string, nodes?: string[]): Promise<Cluster> {
  const query = `
    SELECT any(host_name) AS host
    FROM system.clusters
    WHERE cluster = {name:String}
    GROUP BY host_name, port
    ORDER BY min((shard_num, replica_num))`;
  const servers = await withDatabase({ ...connection, database: 'system' }, (server) =>
    server.rows<{ host: string }>(query, { name }),
  );
  if (servers.length === 0)
    throw new UserError(`${connection.url} has no cluster "${name}". Its system.clusters table lists those it has.`);
  const { protocol, port } = new URL(connection.url);
  const guessed = servers.map(({ host }) => `${protocol}//${hostAndPort(host, Number(port) || usualPort(protocol))}`);
  const distinct = [...new Set((nodes ?? guessed).map((url) => new URL(url).origin))];
  if (distinct.length !== servers.length) {
    throw new UserError(
      `The cluster "${name}" has ${servers.length} servers, but their HTTP addresses come to ${distinct.join(', ')}. ` +
        'List one for each with --cluster-nodes.',
    );
  }
  return { name, nodes: distinct };
}

function usualPort(protocol: string): number {
  return protocol === 'https:' ? 443 : 80;
}

/**
 * For what a Distributed table does not pass on: schema changes, mutations and system tables. `ON CLUSTER` would need
 * a Keeper, which a cluster without replicas need not have. With no cluster, the one server is the only node.
 */
export async function onEveryNode<T>(database: Database, work: (node: Database) => Promise<T>): Promise<T[]> {
  const { connection, timeoutMs } = database;
  if (!connection.cluster) return [await work(database)];
  const results: T[] = [];
  for (const url of connection.cluster.nodes) {
    const result = await withDatabase({ ...connection, url }, work, timeoutMs).catch((error: unknown) => {
      if (error instanceof Error) error.message = `${url}: ${messageOf(error)}`;
      throw error;
    });
    results.push(result);
  }
  return results;
}
