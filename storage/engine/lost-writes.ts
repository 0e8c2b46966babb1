// chdb ignores a write that fails, as on a full disk, and then commits the part that it has cut short. It does count such
// writes. So nothing is believed while that count is above zero, and the engine is ended: at its next start it detaches
// the broken parts, and goes back to those that they were merged from.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../model/errors.js';
import type { Database } from '../database.js';

export class LostWrite extends UserError {
  constructor() {
    super('The embedded ClickHouse could not write to its disk. Make room, and try again.');
  }
}

/** Milliseconds on a clock that every process of this machine shares, and that nobody sets. */
export function machineTime(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

/** Throws unless all that the engine has written since that time is whole. A restart would hide it by counting anew. */
export async function checkWrites(database: Database, since = Infinity): Promise<void> {
  const [{ failed, started }] = await database.rows<{ failed: number; started: number }>(`
    SELECT toFloat64(sum(value)) AS failed, toFloat64(getMacro('started')) AS started
    FROM system.events
    WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'`);
  if (failed > 0) throw new LostWrite();
  if (started > since) throw new UserError('The embedded ClickHouse was restarted. Try again.');
}

/** They hold text that erasure and expiry would not reach. */
export async function dropBrokenParts(database: Database): Promise<void> {
  const parts = await database.rows<{ table: string; name: string }>(
    "SELECT table, name FROM system.detached_parts WHERE database = currentDatabase() AND reason LIKE 'broken%'",
  );
  for (const part of parts) {
    const statement = 'ALTER TABLE {table:Identifier} DROP DETACHED PART {name:String}';
    await database.command(statement, part, { allow_drop_detached: 1 });
  }
}

/** A deletion that was asked for on a full disk leaves an empty file, with which its table would not open. */
export function removeEmptyMutations(dataPath: string): void {
  const within = (folder: string): string[] =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(folder).map((name) => join(folder, name))
      : [];
  for (const path of within(join(dataPath, 'store')).flatMap(within).flatMap(within)) {
    if (/\bmutation_\d+\.txt$/.test(path) && statSync(path).size === 0) rmSync(path);
  }
}
