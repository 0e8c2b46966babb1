import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { Login } from '../../storage/database.js';
import type { DataFolder } from '../data-folder.js';

const FILE = 'sql-logins.json';
const SPARE_LOGINS = 64;
/** Holds the first login for good: the API reads the default tenant through it. */
export const DEFAULT_HOLDER = 'default';

/** The embedded engine reads its users only at start, so it starts with spare logins, which keys then take in turn. */
export class SpareLogins {
  readonly logins: Login[];
  private readonly folder: DataFolder;
  /** `holders` has the id of the key that took each login. None is given out twice, as its password cannot change. */
  private readonly state: { seed: string; holders: string[] };

  constructor(folder: DataFolder) {
    const path = folder.file(FILE);
    this.folder = folder;
    this.state = existsSync(path)
      ? (JSON.parse(readFileSync(path, 'utf8')) as SpareLogins['state'])
      : { seed: randomBytes(32).toString('hex'), holders: [DEFAULT_HOLDER] };
    this.logins = Array.from({ length: this.state.holders.length + SPARE_LOGINS }, (_, index) => ({
      username: `spanwake_tenant_${index}`,
      password: createHmac('sha256', this.state.seed).update(String(index)).digest('hex').slice(0, 36),
    }));
  }

  /** Undefined when the spares have run out. The login is then there after the next start. */
  take(holder: string): Login | undefined {
    const { holders } = this.state;
    if (!holders.includes(holder)) {
      this.folder.write(FILE, JSON.stringify({ ...this.state, holders: [...holders, holder] }));
      holders.push(holder);
    }
    return this.logins.at(holders.indexOf(holder));
  }
}
