const MOST_LISTED = 1000;

export interface Skip {
  /** A line number, or a table's row or a file within a workspace. */
  at: number | string;
  reason: string;
}

/** What was taken from one source, and what was not. */
export class Report {
  readonly path: string;
  format?: string;
  /** Counts by a noun in the singular, such as `span`. */
  readonly taken: Record<string, number> = {};
  skippedCount = 0;
  /** The first of them. */
  readonly skipped: Skip[] = [];
  /** Records that the collector turned down. */
  rejected = 0;
  readonly notes: string[] = [];
  /** Why the source could not be read to its end. */
  error?: string;

  constructor(path: string) {
    this.path = path;
  }

  take(noun: string, count = 1): void {
    if (count !== 0) this.taken[noun] = (this.taken[noun] ?? 0) + count;
  }

  skip(at: Skip['at'], reason: string): void {
    if (++this.skippedCount <= MOST_LISTED) this.skipped.push({ at, reason });
  }

  note(text: string): void {
    if (!this.notes.includes(text)) this.notes.push(text);
  }

  /** Whether the user must act: a read failed, or there was input and none of it could be used. */
  get failed(): boolean {
    return this.error !== undefined || (this.skippedCount > 0 && Object.keys(this.taken).length === 0);
  }
}
