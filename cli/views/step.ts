import type { Attributes, RawRecord, StepDetail } from '../../model/api/run-detail.js';
import type { Content, Message, MessagePart, RetrievedDocument } from '../../model/content.js';
import { formatDuration, formatNumber, formatTime } from '../../model/format.js';
import { bold, cyan, dim, green, plain, red } from '../terminal/style.js';
import { harmless, oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';
import { costIfKnown, dotted, painted, verdictCell } from './cells.js';

type Section = [title: string, body: string | undefined];

const NO_TEXT = 'It has no text: the runtime sent none, or it has expired. --verbose shows what was sent.';

/** One step, whole: nothing is cut. */
export function stepText(step: StepDetail, verbose: boolean): string {
  const said = contentSections(step, verbose).filter(([, body]) => body);
  const decisions = step.decisions.map(({ kind, policy = '', verdict, reason, decidedBy }) =>
    dotted(
      `${oneLine(`${kind} ${policy}`)} ${painted(verdictCell(verdict))}`,
      decidedBy && `by ${oneLine(decidedBy)}`,
      reason && oneLine(reason),
    ),
  );
  const sections: Section[] = [
    ['Error', step.status === 'error' ? red(harmless(step.statusMessage ?? step.facts.errorType ?? 'It failed.')) : ''],
    ...said,
    ['Decisions', decisions.join('\n')],
    ...(verbose ? step.records.flatMap(rawSections) : []),
  ];
  return [
    heading(step),
    ...sections.flatMap(([title, body]) => (body ? `${wrap(bold(oneLine(title)))}\n${wrap(body, '  ')}` : [])),
    ...(said.length === 0 && !verbose ? [wrap(dim(NO_TEXT), '  ')] : []),
  ].join('\n\n');
}

function heading({ facts, name, spanId, runId, startMs, durationMs, usage = facts }: StepDetail): string {
  const counts = {
    in: usage.inputTokens,
    cached: usage.cacheReadTokens || undefined,
    'written to cache': usage.cacheWriteTokens || undefined,
    out: usage.outputTokens,
    reasoning: usage.reasoningTokens || undefined,
  };
  const tokens = Object.entries(counts).flatMap(([what, count]) =>
    count === undefined ? [] : `${formatNumber(count)} ${what}`,
  );
  const figures = dotted(
    formatTime(startMs),
    formatDuration(durationMs),
    tokens.length > 0 && `tokens: ${tokens.join(', ')}`,
    costIfKnown(usage),
    facts.finishReason && `finish reason: ${facts.finishReason}`,
  );
  const title = dotted(facts.agent, facts.tool ?? facts.model ?? name);
  return [
    wrap(bold(cyan(oneLine(title))), '   ', cyan('━━ ')),
    wrap(dim(oneLine(`${facts.kind} span ${spanId} of run ${runId}`)), '   '),
    wrap(oneLine(figures), '   '),
  ].join('\n');
}

function contentSections({ facts: { kind }, content }: StepDetail, verbose: boolean): Section[] {
  const text = (value: string | undefined): string | undefined => value && harmless(value);
  const { system, inputMessages, outputMessages } = content;
  const converses = kind === 'model' || kind === 'agent' || kind === 'run';
  const isShownAbove = ({ role, parts }: Message): boolean =>
    role === 'system' && parts.every((part) => part.type === 'text' && system?.includes(part.text));
  const exchange: Section[] = converses
    ? [
        ['Saw', conversation(inputMessages.filter((message) => !isShownAbove(message))) || text(content.goal)],
        ['Said', conversation(outputMessages) || text(content.answer)],
      ]
    : [
        [kind === 'tool' ? 'Arguments' : 'Input', text(content.arguments)],
        ['Result', text(content.result)],
      ];
  return [
    ['System prompt', text(system)],
    ['Its template', text(content.template)],
    ['Tools on offer', toolList(content, verbose)],
    ...exchange,
    ['Documents', content.documents.map(documentText).join('\n')],
    ['Matched', text(content.matched)],
    ['Rewritten as', text(content.rewritten)],
  ];
}

function toolList({ tools }: Content, verbose: boolean): string {
  const lines = tools.map(({ name, description = '', parameters }) => {
    const schema = verbose && parameters !== undefined ? `\n${dim(harmless(JSON.stringify(parameters)))}` : '';
    return wrap(`${cyan(oneLine(name))}  ${oneLine(description)}${schema}`, '  ', '', 2);
  });
  return lines.join('\n');
}

/** A bar runs beside each message, so that its text cannot pass for another speaker's. */
function conversation(messages: Message[]): string {
  return messages
    .map(
      ({ role, parts }) => `${green(oneLine(role))}\n${wrap(parts.map(partText).join('\n'), dim('│ '), undefined, 2)}`,
    )
    .join('\n');
}

function partText(part: MessagePart): string {
  switch (part.type) {
    case 'text':
      return harmless(part.text);
    case 'reasoning':
      return harmless(`[reasoning] ${part.text}`).split('\n').map(dim).join('\n');
    case 'tool_call':
      return `${cyan(`→ ${oneLine(part.name)}`)} ${harmless(part.arguments ?? '')}`;
    case 'tool_result':
      return `${cyan(oneLine(`← ${part.name ?? ''}`))} ${harmless(part.result)}`;
    case 'media':
      return dim(`[${oneLine(part.description)}]`);
  }
}

function documentText({ id, score, admitted, text = '' }: RetrievedDocument): string {
  const label = dotted(
    id,
    score !== undefined && `score ${score}`,
    admitted !== undefined && (admitted ? 'admitted' : 'rejected'),
  );
  return `${(admitted === false ? dim : plain)(oneLine(label))}  ${harmless(text)}`.trim();
}

function rawSections({ signal, name, attributes, body, events, links, resource, scope }: RawRecord): Section[] {
  return [
    [`Attributes of the ${signal === 'log' ? 'log record' : 'span'} ${name}`, pairs(attributes)],
    ['Body', body === undefined ? '' : valueText(body)],
    ...events.map((event): Section => [`Event ${event.name}`, pairs(event.attributes) || dim('no attributes')]),
    ['Links', links.map((link) => `${link.traceId} ${link.spanId} ${pairs(link.attributes)}`).join('\n')],
    [`Resource${scope && `, scope ${scope}`}`, pairs(resource)],
  ];
}

function pairs(attributes: Attributes): string {
  return Object.entries(attributes)
    .map(([key, value]) => `${dim(`${oneLine(key)}:`)} ${valueText(value)}`)
    .join('\n');
}

function valueText(value: unknown): string {
  return harmless(typeof value === 'string' ? value : JSON.stringify(value));
}
