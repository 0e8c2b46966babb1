// Who may read and send, and what administrators did.
import type { Table } from '../table.js';

export const logins: Table = {
  name: 'logins',
  shardBy: 'cityHash64(login)',
  columns: `
  login String,
  tenant String,
  granted Bool DEFAULT true,
  changed_at DateTime64(6, 'UTC') DEFAULT now64(6)`,
  engine: 'ReplacingMergeTree(changed_at)',
  keys: `
ORDER BY (login, tenant)`,
};

export const accessKeys: Table = {
  name: 'access_keys',
  shardBy: 'cityHash64(hash)',
  columns: `
  hash String,
  id String,
  name String,
  tenant String,
  rights Array(String),
  created_at String,
  revoked UInt8`,
  engine: 'ReplacingMergeTree(revoked)',
  keys: `
ORDER BY hash`,
};

export const adminLog: Table = {
  name: 'admin_log',
  shardBy: 'cityHash64(action)',
  columns: `
  time DateTime64(6, 'UTC') DEFAULT now64(6),
  action String,
  detail String`,
  engine: 'ReplacingMergeTree',
  keys: `
ORDER BY (action, time)`,
};
