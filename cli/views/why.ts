import type { Claim, Explanation, Share } from '../../model/why.js';
import { bold, dim, red, yellow } from '../terminal/style.js';
import { oneLine } from '../terminal/text.js';
import { padded, terminalWidth, widthOf, wrap } from '../terminal/width.js';
import { outcomeMark, painted } from './cells.js';

const DEEPEST = 6;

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

/** In columns where all fit. Otherwise long figures go below their label, so that nothing is cut. */
function shares(list: Share[]): string {
  const rows = list.map(({ share, label, text, spanId }) => ({
    lead: `  ${percent(share).padStart(4)}  `,
    label: oneLine(label),
    figures: oneLine(text),
    span: dim(`[${oneLine(spanId)}]`),
  }));
  const width = Math.max(...rows.map(({ label }) => widthOf(label)));
  const lines = rows.map(({ lead, label, figures, span }) => `${lead}${padded(label, width)}  ${figures} ${span}`);
  if (lines.every(fits)) return lines.join('\n');
  const indent = ' '.repeat(10);
  const folded = rows.map(({ lead, label, figures, span }) => {
    const line = `${lead}${label}: ${figures} ${span}`;
    return fits(line) ? line : `${wrap(`${label} ${span}`, indent, lead)}\n${wrap(figures, indent)}`;
  });
  return folded.join('\n');
}

function fits(line: string): boolean {
  return widthOf(line) <= terminalWidth();
}

function percent(share?: number): string {
  if (share === undefined) return '';
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}
