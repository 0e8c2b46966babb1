import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ZodError, type z } from 'zod';
import { messageOf } from '../../../model/errors.js';
import type { Report } from '../report.js';
import { problemOf } from '../values.js';
import { auditRow, jobRow, promptRow, reviewFile, textIn, traceFile } from './rows.js';
import type { AuditRow, Review, RunRecords } from './rows.js';
import { Table } from './table.js';

export const DATABASES = ['store.sqlite', 'audit.sqlite', 'prompts.sqlite'];
const WATCHED = [...DATABASES.flatMap((file) => [file, `${file}-wal`]), 'traces', 'reviews'];
const NO_RUN = "(run_id IS NULL OR run_id = '')";

/** The `.swarmkit` folder, read only. */
export class State {
  private readonly folder: string;
  private readonly report: Report;
  private readonly jobs: Table<typeof jobRow>;
  private readonly audit: Table<typeof auditRow>;
  private readonly prompts: Table<typeof promptRow>;
  private approvals = new Map<string, AuditRow[]>();
  private reviews = new Map<string, Review[]>();
  private traces = new Set<string>();
  private versions = new Map<string, string>();
  private stamp = '';
  private readonly reported = new Set<string>();

  constructor(folder: string, report: Report) {
    this.folder = folder;
    this.report = report;
    const [store, audit, prompts] = DATABASES.map((file) => join(folder, file));
    this.jobs = new Table(store, 'jobs', jobRow, report);
    this.audit = new Table(audit, 'audit_events', auditRow, report);
    this.prompts = new Table(prompts, 'prompts', promptRow, report);
  }

  /** The runs that are new or different since the last call. */
  changedRuns(): string[] {
    const stats = WATCHED.map((name) => statSync(join(this.folder, name), { throwIfNoEntry: false }));
    const stamp = stats.map((stat) => `${stat?.size} ${stat?.mtimeMs}`).join();
    if (stamp === this.stamp) return [];
    this.stamp = stamp;

    const versions = new Map<string, string>();
    const add = (run: string | null, version: unknown): unknown =>
      run && versions.set(run, `${versions.get(run) ?? ''} ${version}`);
    for (const { run, version } of this.jobs.versions('id', "status || ifnull(completed_at, '')")) add(run, version);
    for (const table of [this.audit, this.prompts]) {
      for (const { run, version } of table.versions('run_id', 'count(*)')) add(run, version);
    }
    this.traces = new Set(this.list('traces').map((file) => basename(file, '.json')));
    for (const run of this.traces) add(run, 'trace');
    this.readApprovals(versions);
    for (const [run, events] of this.approvals) add(run, events.length);
    for (const [run, reviews] of this.reviews) add(run, reviews.map(({ status }) => status).join());

    const changed = [...versions].filter(([run, version]) => this.versions.get(run) !== version);
    this.versions = versions;
    return changed.map(([run]) => run);
  }

  read(runId: string): RunRecords {
    const byTime = (a: { timestamp: number }, b: { timestamp: number }): number => a.timestamp - b.timestamp;
    return {
      runId,
      job: this.jobs.rows('id = ?', runId)[0],
      trace: this.traces.has(runId) ? this.readJson(join('traces', `${runId}.json`), traceFile) : undefined,
      audit: [...this.audit.rows('run_id = ?', runId), ...(this.approvals.get(runId) ?? [])].sort(byTime),
      prompts: this.prompts.rows('run_id = ?', runId).sort(byTime),
      reviews: this.reviews.get(runId) ?? [],
    };
  }

  /** How many audit events and prompts belong to no run, such as those of `swarmkit author`. */
  strays(): number {
    const counted = [this.audit, this.prompts].flatMap((table) => table.versions('run_id', 'count(*)'));
    const all = counted.reduce((sum, { run, version }) => sum + (run ? 0 : Number(version)), 0);
    return all - [...this.approvals.values()].flat().length;
  }

  close(): void {
    for (const table of [this.jobs, this.audit, this.prompts]) table.close();
  }

  /** An approval is given outside its run, and names only its gate, which is `RUN:AGENT`. */
  private readApprovals(runs: Map<string, unknown>): void {
    const byRun = <T>(items: T[], gateOf: (item: T) => string | undefined): Map<string, T[]> => {
      const groups = new Map<string, T[]>();
      for (const item of items) {
        const run = gateOf(item)?.replace(/:[^:]*$/, '') ?? '';
        if (runs.has(run)) groups.set(run, [...(groups.get(run) ?? []), item]);
      }
      return groups;
    };
    const events = this.audit.rows(`${NO_RUN} AND event_type LIKE 'approval.%'`);
    this.approvals = byRun(events, (event) => textIn(event, 'gate_id'));
    const reviews = this.list('reviews').flatMap((file) => this.readJson(join('reviews', file), reviewFile) ?? []);
    this.reviews = byRun(reviews, (review) => review.output.gate_id);
  }

  private list(name: string): string[] {
    const folder = join(this.folder, name);
    return existsSync(folder) ? readdirSync(folder).filter((file) => /^[^.].*\.json$/.test(file)) : [];
  }

  private readJson<T extends z.ZodType>(file: string, schema: T): z.output<T> | undefined {
    try {
      return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(join(this.folder, file)))));
    } catch (error) {
      const reason = error instanceof ZodError ? problemOf(error) : messageOf(error);
      if (!this.reported.has(file))
        this.report.skip(file, error instanceof SyntaxError ? `not valid JSON: ${reason}` : reason);
      this.reported.add(file);
      return undefined;
    }
  }
}
