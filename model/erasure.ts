// What `spanwake forget`, `backup` and `restore` ask and are told.
export const SUBJECT_KINDS = ['run', 'session', 'user', 'tenant'] as const;
export type SubjectKind = (typeof SUBJECT_KINDS)[number];

export interface ForgetRequest {
  kind: SubjectKind;
  id: string;
  /** Needed only where several tenants have that id. */
  tenant?: string;
}

/** What will go, or has gone. */
export interface Erasure extends ForgetRequest {
  tenant: string;
  runs: number;
  /** Spans and log records. */
  records: number;
  points: number;
  /** The newest of the runs. */
  sample: { runId: string; name: string; startMs: number }[];
  /** Runs that are not the subject's, and go with it because they share a trace with one that is. */
  bystanders: string[];
  erased: boolean;
  /** After erasing: whether ClickHouse was seen to remove the files that held it. */
  offDisk?: boolean;
}

/** The record of an erasure. It names its subject by a hash, since the id itself may be personal. */
export interface ErasureRecord extends Pick<Erasure, 'kind' | 'tenant' | 'runs' | 'records' | 'points'> {
  idSha256: string;
  /** The id of the key that asked for it, or `local`. */
  by: string;
}

export interface BackupInfo {
  format: number;
  version: string;
  database: string;
  tables: string[];
  createdAt: string;
}

export interface Restored extends BackupInfo {
  /** Erasures that this collector made after the backup, which it has undone. */
  laterErasures: number;
}
