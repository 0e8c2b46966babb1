import type { RunSummary, SessionSummary } from '../../model/api/runs.js';
import { formatAge, formatCost, formatCount, formatDuration, formatNumber, totalTokens } from '../../model/format.js';
import { dim } from '../terminal/style.js';
import { table, type Cell, type Column } from '../terminal/table.js';
import { terminalWidth } from '../terminal/width.js';
import { driftCell, idShortener, issuesCell, outcomeMark } from './cells.js';

type Row = RunSummary | SessionSummary;

/** From this width on, agents are named and not just counted. */
const WIDE = 130;
const MARK: Column<Row> = { title: '', cell: (row) => outcomeMark(row.outcome) };
const OUTCOME: Column<Row> = {
  title: 'OUTCOME',
  spare: 4,
  cell: (row) => ({ ...outcomeMark(row.outcome), text: row.outcome }),
};
const ISSUES: Column<Row> = { title: 'ISSUES', right: true, cell: (row) => issuesCell(row.issues) };
const USAGE: Column<Row>[] = [
  { title: 'TOKENS', right: true, cell: (row) => formatCount(totalTokens(row.usage)) },
  { title: 'COST', right: true, cell: (row) => formatCost(row.usage.costUsd, row.unpricedCalls) },
];

function age(timeMs: number): Cell {
  return { text: formatAge(timeMs).replace(' ago', ''), paint: dim };
}

function tenantColumn(rows: Row[]): Column<Row>[] {
  const several = new Set(rows.map((row) => row.tenant)).size > 1;
  return several ? [{ title: 'TENANT', spare: 3, least: 8, cell: (row) => row.tenant }] : [];
}

export function runTable(runs: RunSummary[]): string {
  const short = idShortener(runs.map((run) => run.runId));
  return table<RunSummary>(
    [
      MARK,
      { title: 'RUN', least: 12, last: true, cell: (run) => short(run.runId) },
      ...tenantColumn(runs),
      { title: 'AGE', right: true, spare: 1, cell: (run) => age(run.startMs) },
      { title: 'NAME', least: terminalWidth() < WIDE ? 10 : 20, most: 40, cell: (run) => run.name },
      OUTCOME,
      terminalWidth() < WIDE
        ? { title: 'AGENTS', right: true, cell: (run) => String(run.agents.length) }
        : { title: 'AGENTS', least: 16, most: 60, cell: (run) => run.agents.join(', ') },
      { title: 'TIME', right: true, cell: (run) => formatDuration(run.durationMs) },
      ...USAGE,
      { title: 'DRIFT', cell: (run) => driftCell(run.drift) },
      ISSUES,
      { title: 'GOAL', least: 24, most: 80, spare: 5, cell: (run) => ({ text: run.goal ?? '', paint: dim }) },
    ],
    runs,
  );
}

export function sessionTable(sessions: SessionSummary[]): string {
  const tools = ({ tools: used }: SessionSummary): string =>
    used.map(({ tool, calls, failed }) => `${tool} ×${calls}${failed > 0 ? ` (${failed} failed)` : ''}`).join(', ');
  return table<SessionSummary>(
    [
      MARK,
      { title: 'SESSION', least: 16, last: true, cell: (session) => session.sessionId },
      ...tenantColumn(sessions),
      { title: 'AGE', right: true, spare: 2, cell: (session) => age(session.lastMs) },
      { title: 'NAME', least: 10, most: 40, spare: 5, cell: (session) => session.name },
      OUTCOME,
      { title: 'RUNS', right: true, cell: (session) => formatNumber(session.runs) },
      { title: 'STEPS', right: true, cell: (session) => formatNumber(session.steps) },
      ...USAGE,
      { ...ISSUES, spare: 3 },
      { title: 'TOOLS', least: 18, cell: tools },
    ],
    sessions,
  );
}
