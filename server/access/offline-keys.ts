import type { Settings } from '../config/settings.js';
import { DataFolder } from '../data-folder.js';
import { openStorage } from '../open-storage.js';
import { Keys } from './keys.js';
import { SqlLogins } from './sql-logins.js';

/** Manages the keys of a collector that is not running, as before its first start on a public address. */
export async function withOfflineKeys<T>(settings: Settings, work: (keys: Keys) => Promise<T> | T): Promise<T> {
  const folder = new DataFolder(settings.data);
  try {
    const storage = await openStorage({ ...settings, sqlHost: '127.0.0.1', sqlPort: 0, nativePort: 0 }, folder);
    try {
      const keys = new Keys(storage.database, new SqlLogins(storage, settings));
      await keys.refresh();
      return await work(keys);
    } finally {
      await storage.close();
    }
  } finally {
    folder.close();
  }
}
