import type { Outbox } from './outbox.js';
import type { Report } from './report.js';

export interface ImportOptions {
  /** Keeps up with the source until `stop`. */
  follow?: boolean;
  stop: AbortSignal;
  /** Lets a SwarmKit workspace's text go to a collector on another machine. */
  sendText?: boolean;
  service?: string;
  environment?: string;
  /** For a Swarmlord stream whose lines name no session. */
  session?: string;
  /** When the first event happened, for a source without wall-clock times. */
  startMs?: number;
  /** Told how far a source has been read, in any unit. The total of a pipe is unknown. */
  progress?(path: string, done: number, total?: number): void;
}

/** The import of one source. */
export interface Job {
  options: ImportOptions;
  /** Shared by all sources, and flushed at the end. A followed source flushes it whenever it has caught up. */
  outbox: Outbox;
  report: Report;
}

/** Reads the JSON objects of one format. It may throw a `ZodError`, and that object is then skipped. */
export interface Reader {
  read(value: Record<string, unknown>, line: number): Promise<void> | void;
  /** Puts what it holds in the outbox. Unless the source has `ended`, more may follow. */
  flush?(ended: boolean): Promise<void>;
}

export interface Format {
  name: string;
  recognises(value: Record<string, unknown>): boolean;
  /** `writtenMs` says when the source was last written to. */
  open(job: Job, writtenMs: () => number): Reader;
}
