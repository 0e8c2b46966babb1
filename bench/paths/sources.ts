// Each importer's input, made as large as asked from the tests' fixtures, with fresh ids.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { batchesOf, takeRequests } from '../corpora/corpus.js';

const TESTS = join(import.meta.dirname, '../../test');
const fixture = (name: string): string => readFileSync(join(TESTS, 'import/fixtures', name), 'utf8');
const copies = (runs: number): string[] =>
  Array.from({ length: runs }, (_, copy) => String(runs * 10 + copy).padStart(8, '0'));
const UUID = /\b([0-9a-f]{8})(-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4})[0-9a-f]{8}\b/g;
const withFreshUuids = (text: string, copy: string): string => text.replace(UUID, `$1$2${copy}`);

/** Each writes about this many runs into a folder. */
export const SOURCES: Record<string, (folder: string, runs: number) => void> = {
  'OTLP JSON lines'(folder, runs) {
    const lines = takeRequests(batchesOf('prose', runs), runs * 10, true).flatMap(({ body }) => [
      body,
      Buffer.from('\n'),
    ]);
    writeFileSync(join(folder, 'export.jsonl'), Buffer.concat(lines));
  },
  lloyal(folder, runs) {
    const trace = fixture('trace-2026-09-30T06-12-32-590Z-13b83aa4.jsonl');
    for (const copy of copies(runs)) writeFileSync(join(folder, `trace-2026-09-30T06-12-32-590Z-${copy}.jsonl`), trace);
  },
  Swarmlord(folder, runs) {
    const tail = fixture('swarmlord-tail.jsonl');
    writeFileSync(
      join(folder, 'tail.jsonl'),
      copies(runs)
        .map((copy) => tail.replaceAll('ses_2', `ses_${copy}`))
        .join(''),
    );
  },
  AgentSwarms(folder, runs) {
    const rows = JSON.stringify(JSON.parse(fixture('agentswarms-rows.json')));
    const all = copies(runs).map((copy) => JSON.parse(withFreshUuids(rows, copy)) as Record<string, unknown[]>);
    const tables = Object.keys(all[0]).map((table) => [table, all.flatMap((each) => each[table])]);
    writeFileSync(join(folder, 'rows.json'), JSON.stringify(Object.fromEntries(tables)));
  },
  SwarmKit(folder, runs) {
    cpSync(join(TESTS, 'fixtures/recordings/swarmkit-run/workspace'), folder, { recursive: true });
    const state = join(folder, '.swarmkit');
    const [name] = readdirSync(join(state, 'traces'));
    const trace = readFileSync(join(state, 'traces', name), 'utf8');
    for (const copy of copies(runs))
      writeFileSync(join(state, 'traces', withFreshUuids(name, copy)), withFreshUuids(trace, copy));
    copyRows(join(state, 'audit.sqlite'), 'audit_events', runs);
    copyRows(join(state, 'store.sqlite'), 'jobs', runs);
    copyRows(join(state, 'store.sqlite'), 'run_usage', runs, { id: () => null });
    copyRows(join(state, 'prompts.sqlite'), 'prompts', runs, { span_id: (copy, sent) => `${sent}${copy}` });
  },
};

type Fresh = Record<string, (copy: string, sent: unknown) => unknown>;

function copyRows(file: string, table: string, runs: number, fresh: Fresh = {}): void {
  const database = new Sqlite(file);
  const rows = database.prepare(`SELECT * FROM ${table}`).all() as Record<string, unknown>[];
  const columns = Object.keys(rows[0]);
  const insert = database.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`);
  const cell = (copy: string, column: string, sent: unknown): unknown =>
    fresh[column] ? fresh[column](copy, sent) : typeof sent === 'string' ? withFreshUuids(sent, copy) : sent;
  database.transaction(() => {
    for (const copy of copies(runs))
      for (const row of rows) insert.run(columns.map((name) => cell(copy, name, row[name])));
  })();
  database.close();
}
