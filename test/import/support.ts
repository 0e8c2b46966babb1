import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { Run } from '../../model/run.js';
import { Importer } from '../../receiver/import/importer.js';
import type { ImportOptions } from '../../receiver/import/job.js';
import { analyse } from '../support/analyse.js';

export const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
export const LLOYAL = fixture('trace-2026-09-30T06-12-32-590Z-13b83aa4.jsonl');

export function recording(name: string) {
  const folder = join(import.meta.dirname, '../fixtures/recordings', name);
  const bodies = (signal: string) =>
    readdirSync(folder)
      .filter((file) => file.endsWith(`.${signal}.pb`))
      .map((file) => readFileSync(join(folder, file)));
  return {
    workspace: join(folder, 'workspace'),
    traces: bodies('traces'),
    metrics: bodies('metrics'),
    result: () => JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8')),
  };
}

/** A folder for the running test, with a copy of `source` if there is one. */
export function scratch(source?: string) {
  const folder = mkdtempSync(join(tmpdir(), 'spanwake-import-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  if (source) cpSync(source, folder, { recursive: true });
  return folder;
}

export function scratchFile(name: string, content: string | Uint8Array) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** Imports without a collector, and puts what would be sent through the real processors. */
export async function imported(path: string, options: Partial<ImportOptions> & { url?: string } = {}) {
  const requests: string[] = [];
  const send = async (_: string, { body }: { body: Uint8Array }): Promise<any> => {
    requests.push(Buffer.from(body).toString());
    return Object.assign(Readable.from(['{}']), { statusCode: 200 });
  };
  const url = new URL(options.url ?? 'http://127.0.0.1');
  const importer = new Importer({ url, send }, { stop: new AbortController().signal, ...options });
  await importer.import([path]);
  return { requests, report: importer.reports[0], ...analyse(requests) };
}

export const totals = (run: Run) => ({
  model_calls: run.modelCallCount,
  tool_calls: run.toolCalls.length,
  input_tokens: run.usage.inputTokens,
  output_tokens: run.usage.outputTokens,
});

export const decisionsOf = (run: Run) => run.decisions.map((d) => [d.step.agent, d.kind, d.policy, d.tool, d.verdict]);
export const incidentsOf = (run: Run) => run.incidents.map(({ step, type, rule }) => [step.agent, type, rule]);
