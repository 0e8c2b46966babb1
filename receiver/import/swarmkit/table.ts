import { accessSync, constants, existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import type { z } from 'zod';
import type { Report } from '../report.js';
import { problemOf } from '../values.js';

type Row = Record<string, unknown>;

/** One table of a SQLite file that SwarmKit may be writing. It is empty until the file has it. */
export class Table<Schema extends z.ZodObject> {
  private readonly file: string;
  private readonly name: string;
  private readonly schema: Schema;
  private readonly report: Report;
  private database?: Database.Database;
  private columns = '';
  private readonly statements = new Map<string, Database.Statement<unknown[]>>();
  private readonly reported = new Set<unknown>();

  constructor(file: string, name: string, schema: Schema, report: Report) {
    this.file = file;
    this.name = name;
    this.schema = schema;
    this.report = report;
  }

  /** The valid rows that meet a condition. Others are reported, once. */
  rows(condition: string, ...parameters: unknown[]): z.output<Schema>[] {
    // The driver is slow for each cell, so a row is one. It is read as bytes, as text need not be UTF-8.
    const query = (): string =>
      `CAST(json_object(${this.columns}) AS BLOB) AS json FROM ${this.name} WHERE ${condition}`;
    return this.select(query, parameters).flatMap(({ json }) => {
      const row = JSON.parse(Buffer.from(json as ArrayBuffer).toString()) as Row;
      const { data, error } = this.schema.safeParse(row);
      if (error) this.skipOnce(row.rowid, `${basename(this.file)}, row ${row.rowid}`, problemOf(error));
      return data ? [data] : [];
    });
  }

  /** For each run, a value that changes when its rows do. */
  versions(runColumn: string, version: string): { run: string | null; version: unknown }[] {
    const query = `CAST(${runColumn} AS TEXT) AS run, ${version} AS version FROM ${this.name} GROUP BY ${runColumn}`;
    return this.select(() => query, []) as { run: string | null; version: unknown }[];
  }

  close(): void {
    this.database?.close();
  }

  private select(query: () => string, parameters: unknown[]): Row[] {
    try {
      if (!this.open()) return [];
      const sql = `SELECT ${query()}`;
      if (!this.statements.has(sql)) this.statements.set(sql, this.database!.prepare(sql));
      return this.statements.get(sql)!.all(parameters) as Row[];
    } catch (error) {
      const { message } = error as Error;
      this.skipOnce(message, basename(this.file), `SQLite cannot read it: ${message}`);
      return [];
    }
  }

  private open(): boolean {
    if (this.columns) return true;
    if (!existsSync(this.file)) return false;
    this.database ??= new Database(`${pathToFileURL(this.file).href}?${this.mode()}`, { timeout: 5000 });
    const present = this.database.prepare(`PRAGMA table_info(${this.name})`).all() as { name: string }[];
    const wanted = present
      .filter(({ name }) => Object.hasOwn(this.schema.shape, name))
      .map(({ name }) => `'${name}', ${jsonCell(name)}`);
    if (wanted.length > 0) this.columns = ["'rowid', rowid", ...wanted].join(', ');
    return wanted.length > 0;
  }

  /** Even a reader makes a WAL database's side files. Where it cannot, and there are none, nothing is writing. */
  private mode(): string {
    try {
      if (!existsSync(`${this.file}-wal`)) accessSync(dirname(this.file), constants.W_OK);
      return 'mode=ro';
    } catch {
      return 'mode=ro&immutable=1';
    }
  }

  private skipOnce(key: unknown, at: string, reason: string): void {
    if (!this.reported.has(key)) this.report.skip(at, reason);
    this.reported.add(key);
  }
}

/** JSON takes no bytes, and by itself would round a real number to 15 digits. */
function jsonCell(column: string): string {
  return `CASE typeof(${column})
    WHEN 'blob' THEN CAST(${column} AS TEXT)
    WHEN 'real' THEN json(quote(${column}))
    ELSE ${column} END`;
}
