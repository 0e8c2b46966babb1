import type { RunDetail, StepRow, UsageShare } from '../../model/api/run-detail.js';
import { formatCost, formatDuration, formatNumber } from '../../model/format.js';
import { bold, dim, plain, red } from '../terminal/style.js';
import { table, type Column } from '../terminal/table.js';
import { oneLine } from '../terminal/text.js';
import { terminalWidth, wrap } from '../terminal/width.js';
import { costIfKnown, runHeading, tokenFlow, typePaint, verdictCell, workMark } from './cells.js';

interface Branch {
  step: StepRow;
  lead: string;
}

/** Deeper steps are drawn at this depth, so that a long chain does not run off the screen. */
const DEEPEST = 10;
const MOST_ERRORS = 10;

export function traceText({ run, steps, graph, byAgent, byModel }: RunDetail, all: boolean): string {
  const idle = graph.nodes.filter((node) => !node.fired).map((node) => oneLine(node.agent));
  const sections = [
    runHeading(run),
    table(TREE, branches(steps, all), '  '),
    errors(steps),
    idle.length > 0 && wrap(dim(`Declared, and never ran: ${idle.join(', ')}`), '  '),
    byAgent.some(({ name }) => name) && usageTable('AGENT', byAgent),
    byModel.length > 0 && usageTable('MODEL', byModel),
  ];
  return sections.filter(Boolean).join('\n\n');
}

const TREE: Column<Branch>[] = [
  {
    title: 'STEP',
    least: 32,
    most: 100,
    cell: ({ step, lead }) => ({ lead, text: label(step), paint: step.kind === 'agent' ? bold : plain }),
  },
  {
    title: 'KIND',
    spare: 2,
    cell: ({ step: { kind } }) => ({ text: kind, paint: kind === 'other' || kind === 'run' ? dim : typePaint(kind) }),
  },
  {
    title: '',
    cell: ({ step }) =>
      step.error !== undefined || step.kind === 'tool'
        ? workMark(step.error !== undefined || step.verdict === 'deny')
        : '',
  },
  { title: 'GATE', cell: ({ step }) => (step.verdict ? verdictCell(step.verdict) : '') },
  { title: 'TIME', right: true, cell: ({ step }) => formatDuration(step.durationMs) },
  { title: 'TOKENS', right: true, cell: ({ step }) => tokenFlow(step.usage) },
  { title: 'COST', right: true, spare: 1, cell: ({ step }) => costIfKnown(step.usage) },
  { title: 'SPAN', spare: 3, cell: ({ step }) => ({ text: step.spanId, paint: dim }) },
];

function label({ kind, name, agent, model, tool }: StepRow): string {
  const names: Partial<Record<typeof kind, string>> = { agent, model, embedding: model, tool };
  return names[kind] ?? name;
}

/** The steps worth showing, each with the lines that join it to the nearest shown step above it. */
function branches(steps: StepRow[], all: boolean): Branch[] {
  const isShown = ({ kind, parent, error, usage, verdict }: StepRow): boolean =>
    all || kind !== 'other' || parent === undefined || error !== undefined || Boolean(usage ?? verdict);
  const above: (number | undefined)[] = [];
  const lastChild = new Map<number | undefined, number>();
  steps.forEach(({ parent }, index) => {
    above[index] = parent === undefined || isShown(steps[parent]) ? parent : above[parent];
    if (isShown(steps[index])) lastChild.set(above[index], index);
  });
  const longest = 3 * Math.min(DEEPEST, Math.floor(terminalWidth() / 16));
  const trunks: string[] = [];
  return steps.flatMap((step, index) => {
    if (!isShown(step)) return [];
    const parent = above[index];
    const last = lastChild.get(parent) === index;
    const trunk = parent === undefined ? '' : trunks[parent];
    trunks[index] = parent === undefined || trunk.length >= longest ? trunk : trunk + (last ? '   ' : '│  ');
    return { step, lead: parent === undefined ? '' : trunk + (last ? '└─ ' : '├─ ') };
  });
}

/** Each message once: a failure repeats on its way up the tree. */
function errors(steps: StepRow[]): string {
  const failed = [...new Map(steps.filter(({ error }) => error).map((step) => [step.error, step])).values()];
  const lines = failed
    .slice(0, MOST_ERRORS)
    .map((step) => wrap(oneLine(`${label(step)}: ${step.error}`), '    ', `  ${red('✗')} `));
  if (failed.length > MOST_ERRORS)
    lines.push(dim(`  and ${failed.length - MOST_ERRORS} more, which \`spanwake logs\` lists`));
  return lines.join('\n');
}

function usageTable(title: string, shares: UsageShare[]): string {
  const ifAny = (count: number | undefined): string => (count ? formatNumber(count) : '');
  return table<UsageShare>(
    [
      { title, least: 16, cell: ({ name }) => name || { text: 'not named', paint: dim } },
      { title: 'CALLS', right: true, cell: ({ calls }) => formatNumber(calls) },
      { title: 'INPUT', right: true, cell: ({ usage }) => formatNumber(usage.inputTokens) },
      { title: 'CACHED', right: true, spare: 1, cell: ({ usage }) => ifAny(usage.cacheReadTokens) },
      { title: 'OUTPUT', right: true, cell: ({ usage }) => formatNumber(usage.outputTokens) },
      { title: 'REASONING', right: true, spare: 2, cell: ({ usage }) => ifAny(usage.reasoningTokens) },
      { title: 'COST', right: true, cell: ({ usage, unpricedCalls }) => formatCost(usage.costUsd, unpricedCalls) },
    ],
    shares,
    '  ',
  );
}
