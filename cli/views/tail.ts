import type { TailEvent } from '../../model/api/tail.js';
import { formatDuration, formatTime } from '../../model/format.js';
import { dim, red } from '../terminal/style.js';
import { oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';
import { costIfKnown, dotted, painted, tokenFlow, typePaint, verdictCell, withoutKind, workMark } from './cells.js';

export function eventText(event: TailEvent): string {
  const { kind, name, agent, status, decisions = [], incidents = [] } = event;
  const type = kind === 'other' ? event.signal : kind;
  const clock = formatTime(event.timeMs).slice(11);
  const lead = `${dim(`${clock}  ${(event.traceId ?? '').slice(0, 8).padEnd(8)}`)}  ${(kind === 'other' ? dim : typePaint(kind))(type.padEnd(10))} `;
  const subject =
    (kind === 'agent' ? agent : kind === 'tool' ? event.tool : kind === 'model' ? event.model : name) ?? name;
  const flow = tokenFlow(event.usage);
  const figures = dotted(
    kind !== 'agent' && agent,
    event.durationMs > 0 && formatDuration(event.durationMs),
    flow && `${flow} tokens`,
    costIfKnown(event.usage),
    event.outcome,
  );
  const mark = status === 'error' || kind === 'tool' ? painted(workMark(status === 'error')) : '';
  const lines = [
    [withoutKind(subject, type), mark, dim(oneLine(figures))].filter(Boolean).join('  '),
    status === 'error' && event.statusMessage && red(oneLine(event.statusMessage)),
    ...decisions.map(
      ({ verdict, policy, reason }) => `${painted(verdictCell(verdict))} ${oneLine(dotted(policy, reason))}`,
    ),
    ...incidents.map(({ type: incident, rule }) => oneLine(dotted(incident, rule))),
  ];
  return wrap(lines.filter(Boolean).join('\n'), ' '.repeat(31), lead);
}
