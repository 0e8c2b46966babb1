import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, mkdirSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../model/errors.js';
import { tryLock } from '../file-lock.js';
import { acceptsConnections, claimPort, httpUrl } from '../ports.js';
import { writeEngineConfig, type EngineSettings } from './engine-config.js';
import { removeEmptyMutations } from './lost-writes.js';

const PROGRAM = createRequire(import.meta.url).resolve('#dist/storage/engine/engine-process.js');
const PATIENCE_MS = 120_000;
const STOP_PATIENCE_MS = 8000;
const POLL_MS = 20;

/** Real ClickHouse, run as a child process. */
export class Engine {
  readonly settings: EngineSettings;
  private child?: ChildProcess;
  /** The engine shuts down when this closes. */
  private lifeline?: Duplex;
  private exited: Promise<unknown> = Promise.resolve();
  private lastOutput = '';

  /** A port of 0 in `settings` becomes a free one at the first start, and stays that across restarts. */
  constructor(settings: EngineSettings) {
    this.settings = { ...settings };
  }

  get url(): string {
    return httpUrl(this.settings.host, this.settings.httpPort);
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Resolves when the process ends, with its signal or exit code. What it printed could quote data. */
  async whenExited(): Promise<string> {
    await this.exited;
    return this.child?.signalCode ?? `exit code ${this.child?.exitCode}`;
  }

  /** Inserts are synced to disk, so this loses nothing. */
  kill(): void {
    this.child?.kill('SIGKILL');
  }

  async start(): Promise<void> {
    const { settings } = this;
    mkdirSync(settings.directory, { recursive: true, mode: 0o700 });
    const lockFile = join(settings.directory, 'engine.lock');
    await waitForEarlierEngine(lockFile);
    const dataPath = join(settings.directory, 'data');
    removeEmptyMutations(dataPath);
    settings.httpPort = await claimPort(settings.host, settings.httpPort, '--sql-port');
    settings.nativePort = await claimPort(settings.host, settings.nativePort, '--native-port');

    // The scalar file() lets any login read any file, unless the working directory is gone.
    const scratch = mkdtempSync(join(settings.directory, 'start-'));
    const terminal = openTerminal();
    try {
      const args = [PROGRAM, lockFile, dataPath, writeEngineConfig(settings)];
      this.child = spawn(process.execPath, args, { cwd: scratch, stdio: [terminal, 'ignore', 'pipe', 'pipe'] });
      this.lifeline = (this.child.stdio[3] as Duplex).on('error', () => {}).resume();
      this.lastOutput = '';
      this.exited = once(this.child, 'close').catch((error: unknown) => (this.lastOutput = messageOf(error)));
      this.child.stderr?.on('data', (chunk: Buffer) => (this.lastOutput = `${this.lastOutput}${chunk}`.slice(-2000)));
      await this.waitUntilAnswering(this.child);
    } finally {
      if (terminal !== 'ignore') closeSync(terminal);
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  async stop(): Promise<void> {
    this.lifeline?.end();
    const deadline = setTimeout(() => this.kill(), STOP_PATIENCE_MS);
    await this.exited;
    clearTimeout(deadline);
  }

  private async waitUntilAnswering(child: ChildProcess): Promise<void> {
    for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(POLL_MS)) {
      if (child.exitCode !== null || child.signalCode !== null) break;
      // The native port opens last.
      if (await acceptsConnections(this.settings.host, this.settings.nativePort)) return;
    }
    this.kill();
    const how = await this.whenExited();
    throw new UserError(`The embedded ClickHouse did not start: ${this.lastOutput.trim() || how}`);
  }
}

/** The engine's standard input: `engine-process.ts` says why. Where there is no such terminal, it runs without. */
function openTerminal(): number | 'ignore' {
  if (process.platform !== 'linux') return 'ignore';
  try {
    const terminal = openSync('/dev/ptmx', constants.O_RDWR | constants.O_NOCTTY);
    // It echoes this, for the engine's prompt to read.
    writeSync(terminal, 'exit\n');
    return terminal;
  } catch {
    return 'ignore';
  }
}

/** After the collector is killed, its engine takes a few seconds to notice and close. */
async function waitForEarlierEngine(lockFile: string): Promise<void> {
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(POLL_MS)) {
    const release = tryLock(lockFile);
    if (release) return release();
  }
  throw new UserError(`An earlier ClickHouse process still holds ${lockFile}. End it, then start again.`);
}
