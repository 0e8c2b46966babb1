import { setMaxListeners } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../model/errors.js';
import { nextPoll, STANDARD_INPUT } from './input.js';
import type { ImportOptions, Job } from './job.js';
import { JsonSource } from './json-source.js';
import { Outbox } from './outbox.js';
import { Report } from './report.js';
import { CollectorError, Sender, type Connection } from './sender.js';
import { importWorkspace, stateFolderOf } from './swarmkit/import.js';

const JSON_FILE = /^[^.].*\.(json|jsonl|ndjson)(\.gz)?$/i;
const READ_ERRORS: Record<string, string> = {
  ENOENT: 'No such file or folder.',
  EACCES: 'You may not read it.',
  Z_BUF_ERROR: 'The gzip data is cut off. What came before the cut was imported.',
};

/** Imports files, folders and standard input. One that cannot be read does not stop the others. */
export class Importer {
  /** One for each source, in the order that they were opened. They fill as the import goes on. */
  readonly reports: Report[] = [];
  private readonly outbox: Outbox;
  private readonly options: ImportOptions;
  private readonly failed = new AbortController();

  constructor(connection: Connection, options: ImportOptions) {
    this.outbox = new Outbox(new Sender(connection, options.stop));
    this.options = { ...options, stop: AbortSignal.any([options.stop, this.failed.signal]) };
    // Each followed file listens for it.
    setMaxListeners(0, this.options.stop);
  }

  async import(paths: string[]): Promise<void> {
    const running: Promise<void>[] = [];
    for (const path of new Set(paths)) {
      running.push(this.importPath(path));
      if (!this.options.follow) await running.at(-1);
    }
    await Promise.all(running);
    this.failed.signal.throwIfAborted();
    await this.outbox.flush();
  }

  private importPath(path: string): Promise<void> {
    if (path === STANDARD_INPUT) return this.run(path, (job) => new JsonSource(job).import());
    const folder = stateFolderOf(path);
    if (folder) return this.run(path, (job) => importWorkspace(folder, job));
    return kindOf(path) === 'folder' ? this.importFolder(path) : this.importFile(path);
  }

  private importFile(path: string): Promise<void> {
    return this.run(path, async (job) => {
      do await new JsonSource(job).import();
      while ((await nextPoll(this.options)) && kindOf(path) === 'file');
    });
  }

  /** A followed folder's new files are followed too: lloyal starts one for each session. */
  private async importFolder(folder: string): Promise<void> {
    const files = new Map<string, Promise<void>>();
    try {
      do {
        for (const name of readdirSync(folder).sort()) {
          const path = join(folder, name);
          if (files.has(name) || !JSON_FILE.test(name) || kindOf(path) !== 'file') continue;
          files.set(name, this.importFile(path));
          if (!this.options.follow) await files.get(name);
        }
      } while (await nextPoll(this.options));
      if (files.size === 0) throw new UserError('It holds no .swarmkit folder, and no .json, .jsonl or .ndjson file.');
    } catch (error) {
      await this.run(folder, () => Promise.reject(error));
    }
    await Promise.all(files.values());
  }

  private async run(path: string, work: (job: Job) => Promise<void>): Promise<void> {
    if (this.failed.signal.aborted || (this.options.stop.aborted && !this.options.follow)) return;
    const report = new Report(path);
    this.reports.push(report);
    try {
      await work({ options: this.options, outbox: this.outbox, report });
    } catch (error) {
      if (error instanceof CollectorError) this.failed.abort(error);
      else report.error = READ_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    }
  }
}

/** A path that cannot be looked at is of no kind, and opening it then says why. */
function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : undefined;
  } catch {
    return undefined;
  }
}
