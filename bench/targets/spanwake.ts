import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Database } from '../../storage/database.js';
import { OWNER_LOGIN } from '../../storage/schema/script.js';
import { countOf, freePort, LOOPBACK, scratchFolder, startServer, stopServer, until, type Target } from './target.js';

export const CLI = createRequire(import.meta.url).resolve('#dist/cli/main.js');

export interface SpanwakeTarget extends Target {
  database: Database;
  folder: string;
  /** Stops it, and keeps its folder. */
  pause(): Promise<void>;
}

/** `spanwake serve` with its defaults, but for drift scoring, which is timed apart. */
export async function startSpanwake(folder = scratchFolder()): Promise<SpanwakeTarget> {
  const [httpPort, grpcPort, sqlPort] = [await freePort(), await freePort(), await freePort()];
  const args = [
    CLI,
    'serve',
    '--data',
    folder,
    '--http-port',
    httpPort,
    '--grpc-port',
    grpcPort,
    '--sql-port',
    sqlPort,
  ];
  const child = await startServer(process.execPath, args.map(String), httpPort, {
    SPANWAKE_DRIFT: 'false',
  });
  const http = `http://${LOOPBACK}:${httpPort}`;
  // The port also opens for a moment earlier, when the collector checks that it is free.
  await until(async () => (await fetch(`${http}/healthz`).catch(() => undefined)) !== undefined, 20);
  const password = readFileSync(join(folder, 'engine-password'), 'utf8').trim();
  const database = new Database({
    url: `http://${LOOPBACK}:${sqlPort}`,
    username: OWNER_LOGIN,
    password,
    database: 'spanwake',
  });
  const pause = async (): Promise<void> => {
    await database.close();
    await stopServer(child);
  };
  return {
    http,
    grpc: `http://${LOOPBACK}:${grpcPort}`,
    collectorPid: child.pid,
    enginePid: parseInt(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8'), 10),
    database,
    folder,
    async settle() {
      const response = await fetch(`${http}/api/flush`, { method: 'POST' });
      if (!response.ok) throw new Error(await response.text());
    },
    storedSpans: () => countOf(database, 'spans'),
    pause,
    async stop() {
      await pause();
      rmSync(folder, { recursive: true });
    },
  };
}

export async function getText({ http }: Target, path: string): Promise<string> {
  const response = await fetch(http + path);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.text();
}

export async function getJson<T>(target: Target, path: string): Promise<T> {
  return JSON.parse(await getText(target, path)) as T;
}
