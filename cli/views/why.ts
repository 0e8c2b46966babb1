import type { Claim, Explanation, Share } from '../../model/why.js';
import { bold, dim, red, yellow } from '../terminal/style.js';
import { oneLine } from '../terminal/text.js';
import { widthOf, wrap } from '../terminal/width.js';
import { outcomeMark, painted } from './cells.js';

const DEEPEST = 6;
const WIDEST_LABEL = 40;

export function whyText({ runId, outcome, summary, flow, time, money, problems, suggestions }: Explanation): string {
  const section = (title: string, body: string): string => body && `${bold(title)}\n${body}`;
  const steps = flow.map((step) => sentence(step, `  ${'  '.repeat(Math.min(step.depth, DEEPEST))}`));
  const wrong = problems.map((each) => sentence(each, '  ', each.type === 'error' ? red('✗ ') : yellow('! ')));
  return [
    `${wrap(oneLine(summary.text), '  ', `${painted(outcomeMark(outcome))} `)}\n  ${dim(`run ${oneLine(runId)}`)}`,
    section('What happened', steps.join('\n')),
    section('Where the time went', shares(time)),
    section('Where the money went', shares(money)),
    section('What went wrong', wrong.join('\n') || '  Nothing that its records show.'),
    section('What to try', suggestions.map((each) => sentence(each, '  ', '→ ')).join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function sentence({ text, spanId }: Claim, indent: string, mark = ''): string {
  return wrap(`${oneLine(text)} ${dim(`[${oneLine(spanId)}]`)}`, `${indent}  `, indent + mark);
}

/** Folded, where a table would cut: the figures and the span come last on the line. */
function shares(list: Share[]): string {
  const labels = list.map(({ label }) => oneLine(label));
  const width = Math.min(WIDEST_LABEL, Math.max(...labels.map(widthOf)));
  const lines = list.map(({ share, text, spanId }, index) => {
    const label = labels[index] + ' '.repeat(Math.max(0, width - widthOf(labels[index])));
    const lead = `  ${percent(share).padStart(4)}  `;
    return wrap(`${label}  ${oneLine(text)} ${dim(`[${oneLine(spanId)}]`)}`, ' '.repeat(10), lead);
  });
  return lines.join('\n');
}

function percent(share?: number): string {
  if (share === undefined) return '';
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}
