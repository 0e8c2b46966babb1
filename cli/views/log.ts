import type { LogEntry, RunLog } from '../../model/api/log.js';
import { formatDuration } from '../../model/format.js';
import { dim, plain, red } from '../terminal/style.js';
import { harmless, oneLine } from '../terminal/text.js';
import { fit, padded, terminalWidth, widthOf, wrap } from '../terminal/width.js';
import {
  costIfKnown,
  dotted,
  painted,
  runFigures,
  runHeading,
  tokenFlow,
  typePaint,
  verdictCell,
  withoutKind,
  workMark,
} from './cells.js';

/** Reasons are folded, and never cut. */
export function logText({ run, entries }: RunLog): string {
  const widest = (textOf: (entry: LogEntry) => string): number =>
    entries.reduce((most, entry) => Math.max(most, widthOf(textOf(entry))), 0);
  const agentOf = ({ agent = '' }: LogEntry): string => fit(oneLine(agent), Math.min(32, terminalWidth() / 5));
  const [timeWidth, agentWidth, typeWidth] = [widest(offset), widest(agentOf), widest(({ type }) => type)];
  const lines = entries.map((entry) => {
    const { type, subject, verdict, failed, detail } = entry;
    const agent = agentWidth > 0 ? `${padded(agentOf(entry), agentWidth)}  ` : '';
    const lead = `  ${dim(offset(entry).padStart(timeWidth))}  ${agent}${typePaint(type)(type.padEnd(typeWidth))}  `;
    const mark = verdict ? verdictCell(verdict) : failed || type === 'tool' ? workMark(failed === true) : undefined;
    const said = [withoutKind(subject, type), mark && painted(mark), dim(oneLine(figures(entry)))]
      .filter(Boolean)
      .join('  ');
    const why = detail ? `\n${(failed ? red : plain)(oneLine(detail))}` : '';
    return wrap(said + why, ' '.repeat(widthOf(lead)), lead);
  });
  return [runHeading(run), '', ...lines].join('\n');
}

export function logMarkdown({ run, entries }: RunLog): string {
  const outcome = `**${run.outcome}**${run.outcomeReason ? ` (${escaped(run.outcomeReason)})` : ''}`;
  const rows = entries.map((entry) => {
    const { agent = '', type, subject, verdict, failed, detail = '' } = entry;
    const result = verdict ?? (failed ? 'failed' : type === 'tool' ? 'ok' : '');
    const cells = [offset(entry), agent, type, subject, result, dotted(detail, figures(entry))];
    return `| ${cells.map(escaped).join(' | ')} |`;
  });
  return [
    `## ${escaped(run.name)}`,
    dotted(`Run ${escaped(run.runId)}`, outcome, ...runFigures(run).map(escaped)),
    run.goal && `Goal:\n\n${fenced(run.goal)}`,
    ['| Time | Agent | Event | Subject | Result | Details |', '| --: | --- | --- | --- | --- | --- |', ...rows].join(
      '\n',
    ),
    run.answer && `Answer:\n\n${fenced(run.answer)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function offset({ offsetMs }: LogEntry): string {
  return `+${formatDuration(Math.max(0, offsetMs))}`;
}

function figures({ durationMs, usage, decidedBy }: LogEntry): string {
  const flow = tokenFlow(usage);
  return dotted(
    decidedBy && `by ${decidedBy}`,
    Boolean(durationMs) && formatDuration(durationMs),
    flow && `${flow} tokens`,
    costIfKnown(usage),
  );
}

/** Users' text stays text: no link, image, HTML, formula or new cell. */
function escaped(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|#~&$]/g, '\\$&');
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${harmless(text)}\n${fence}`;
}
