import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, LOOPBACK, scratchFolder, startServer, stopServer, until, type Target } from './target.js';

const COUNT =
  'import sqlite3, sys; print(sqlite3.connect(sys.argv[1], timeout=60).execute("select count(*) from spans").fetchone()[0])';

/** Arize Phoenix on its default SQLite. Its gRPC port opens on every interface: `unshare -n` keeps that off a network. */
export async function startPhoenix(python: string): Promise<Target> {
  const folder = scratchFolder();
  const [httpPort, grpcPort] = [await freePort(), await freePort()];
  const child = await startServer(python, ['-m', 'phoenix.server.main', 'serve'], httpPort, {
    PHOENIX_HOST: LOOPBACK,
    PHOENIX_PORT: String(httpPort),
    PHOENIX_GRPC_PORT: String(grpcPort),
    PHOENIX_WORKING_DIR: folder,
    PHOENIX_TELEMETRY_ENABLED: 'false',
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
    PHOENIX_DISABLE_AGENT_ASSISTANT: 'true',
  });
  const storedSpans = async (): Promise<number> =>
    Number((await promisify(execFile)(python, ['-c', COUNT, join(folder, 'phoenix.db')])).stdout);
  return {
    http: `http://${LOOPBACK}:${httpPort}`,
    grpc: `http://${LOOPBACK}:${grpcPort}`,
    collectorPid: child.pid,
    settle: (spans) => until(async () => (await storedSpans()) >= spans, 500),
    storedSpans,
    async stop() {
      await stopServer(child);
      rmSync(folder, { recursive: true });
    },
  };
}
