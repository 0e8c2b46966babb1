import { randomBytes, randomInt } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { COLLECTOR_LOCK_FILE } from '../model/access.js';
import { messageOf, UserError } from '../model/errors.js';
import { tryLock } from '../storage/file-lock.js';

/** One collector's own files. Only one process has it open at a time. */
export class DataFolder {
  readonly path: string;
  readonly close: () => void;

  constructor(path: string) {
    this.path = resolve(path);
    let release;
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      release = tryLock(this.file(COLLECTOR_LOCK_FILE));
    } catch (error) {
      throw new UserError(
        `Cannot use ${this.path} as the data folder: ${messageOf(error)}. Choose another with --data.`,
      );
    }
    if (!release)
      throw new UserError(
        `Another Spanwake is already using ${this.path}. Stop it, or choose another folder with --data.`,
      );
    this.close = release;
  }

  file(name: string): string {
    return join(this.path, name);
  }

  /** Tells this collector's records from those of others on the same database. */
  collectorId(): number {
    return Number(this.remembered('collector-id', () => String(randomInt(1, 2 ** 32))));
  }

  password(name: string): string {
    return this.remembered(name, () => randomBytes(18).toString('hex'));
  }

  /** Replaces a file whole, readable by its owner alone. A crash leaves the old one or the new. */
  write(name: string, content: string): void {
    writeFileSync(this.file(`${name}.new`), content, { mode: 0o600, flush: true });
    renameSync(this.file(`${name}.new`), this.file(name));
  }

  private remembered(name: string, make: () => string): string {
    if (!existsSync(this.file(name))) this.write(name, `${make()}\n`);
    return readFileSync(this.file(name), 'utf8').trim();
  }
}
