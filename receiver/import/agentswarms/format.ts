import type { Format } from '../job.js';
import type { ImportedTrace } from '../span.js';
import { TraceWriter } from '../trace-writer.js';
import { runRow, stepRow, traceRow } from './rows.js';
import { callTrace, runTrace, stepTrace } from './spans.js';

type Row = Record<string, unknown>;

/** Each table is known by columns that the others lack. */
const TABLES: { noun: string; columns: string[]; trace(row: Row): ImportedTrace }[] = [
  { noun: 'step row', columns: ['run_id', 'node_kind'], trace: (row) => stepTrace(stepRow.parse(row)) },
  { noun: 'run row', columns: ['swarm_name', 'started_at'], trace: (row) => runTrace(runRow.parse(row)) },
  { noun: 'run row', columns: ['swarm_id', 'started_at'], trace: (row) => runTrace(runRow.parse(row)) },
  { noun: 'trace row', columns: ['llm_model', 'created_at'], trace: (row) => callTrace(traceRow.parse(row)) },
];

function tableOf(row: Row): (typeof TABLES)[number] | undefined {
  return TABLES.find(({ columns }) => columns.every((column) => column in row));
}

/** A row makes the very span that AgentSwarms sends for it, with its text added, so rows need no joining here. */
export const agentSwarms: Format = {
  name: 'AgentSwarms rows',
  recognises: (row) => tableOf(row) !== undefined,
  open(job) {
    const writer = new TraceWriter(job);
    return {
      async read(row, line) {
        const table = tableOf(row);
        if (!table) return job.report.skip(line, 'not a row of swarm_runs, swarm_run_steps or execution_traces');
        await writer.write(table.trace(row), line);
        job.report.take(table.noun);
      },
    };
  },
};
