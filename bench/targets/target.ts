import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../storage/database.js';
import { acceptsConnections, claimPort } from '../../storage/ports.js';
import type { Endpoints } from '../load.js';

/** A backend under test, started on an empty folder. */
export interface Target extends Endpoints {
  collectorPid: number;
  enginePid?: number;
  /** ClickHouse, for a target that writes to it. */
  database?: Database;
  /** Resolves when this many spans can be queried. */
  settle(spans: number): Promise<void>;
  storedSpans(): Promise<number>;
  stop(): Promise<void>;
}

export const LOOPBACK = '127.0.0.1';
const TICKS_PER_SECOND = 100;

export function freePort(): Promise<number> {
  return claimPort(LOOPBACK, 0, 'nothing');
}

export function scratchFolder(): string {
  return mkdtempSync(join(tmpdir(), 'spanwake-bench-'));
}

/** User and system time of a process. Linux only. */
export function cpuSeconds(pid: number | undefined, mainThreadOnly = false): number {
  if (pid === undefined) return 0;
  const fields = readFileSync(`/proc/${pid}${mainThreadOnly ? `/task/${pid}` : ''}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

export function peakMebibytes(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** Starts a server, and waits until its port opens. */
export async function startServer(
  command: string,
  args: string[],
  port: number,
  env: object = {},
): Promise<ChildProcess & { pid: number }> {
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let output = '';
  child.stderr.on('data', (chunk: Buffer) => (output = `${output}${chunk}`.slice(-2000)));
  await once(child, 'spawn');
  while (!(await acceptsConnections(LOOPBACK, port))) {
    if (child.exitCode !== null) throw new Error(`${command} ended:\n${output}`);
    await sleep(20);
  }
  return child as ChildProcess & { pid: number };
}

export async function stopServer(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.kill()) await once(child, 'exit');
}

export async function until(reached: () => Promise<boolean>, everyMs: number): Promise<void> {
  for (const deadline = Date.now() + 600_000; !(await reached()); await sleep(everyMs)) {
    if (Date.now() > deadline) throw new Error('The spans were not all stored within ten minutes.');
  }
}

export async function countOf(database: Database, source: string): Promise<number> {
  const [{ count }] = await database.rows<{ count: number }>(`SELECT count() AS count FROM ${source}`);
  return Number(count);
}

/** The size on disk of a database's tables, once they are fully merged. */
export async function mergedBytes(database: Database): Promise<number> {
  const here = 'FROM system.parts WHERE active AND database = currentDatabase()';
  for (const { table } of await database.rows<{ table: string }>(`SELECT DISTINCT table ${here}`)) {
    await database.command(`OPTIMIZE TABLE ${table} FINAL`);
  }
  const [{ bytes }] = await database.rows<{ bytes: number }>(`SELECT sum(bytes_on_disk) AS bytes ${here}`);
  return Number(bytes);
}
