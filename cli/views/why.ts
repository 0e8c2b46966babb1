import type { Claim, Explanation, Share } from '../../model/why.js';
import { bold, dim, red, yellow } from '../terminal/style.js';
import { table, type Column } from '../terminal/table.js';
import { oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';
import { outcomeMark, painted } from './cells.js';

const DEEPEST = 6;

const SHARES: Column<Share>[] = [
  { title: '', right: true, cell: ({ share }) => (share === undefined ? '' : percent(share)) },
  { title: '', least: 24, most: 60, cell: ({ label }) => label },
  { title: '', least: 32, cell: ({ text }) => text },
  { title: '', spare: 1, cell: ({ spanId }) => ({ text: `[${spanId}]`, paint: dim }) },
];

export function whyText({ runId, outcome, summary, flow, time, money, problems, suggestions }: Explanation): string {
  const section = (title: string, body: string): string => body && `${bold(title)}\n${body}`;
  const steps = flow.map((step) => sentence(step, `  ${'  '.repeat(Math.min(step.depth, DEEPEST))}`));
  const wrong = problems.map((each) => sentence(each, '  ', each.type === 'error' ? red('✗ ') : yellow('! ')));
  return [
    `${wrap(oneLine(summary.text), '  ', `${painted(outcomeMark(outcome))} `)}\n  ${dim(`run ${oneLine(runId)}`)}`,
    section('What happened', steps.join('\n')),
    section('Where the time went', table(SHARES, time, '  ')),
    section('Where the money went', table(SHARES, money, '  ')),
    section('What went wrong', wrong.join('\n') || '  Nothing that its records show.'),
    section('What to try', suggestions.map((each) => sentence(each, '  ', '→ ')).join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function sentence({ text, spanId }: Claim, indent: string, mark = ''): string {
  return wrap(`${oneLine(text)} ${dim(`[${oneLine(spanId)}]`)}`, `${indent}  `, indent + mark);
}

function percent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}
