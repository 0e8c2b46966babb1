// How the same facts look in every command.
import type { RunDrift, RunSummary } from '../../model/api/runs.js';
import {
  formatCost,
  formatCount,
  formatDuration,
  formatTime,
  plural,
  totalTokens,
  UNKNOWN,
} from '../../model/format.js';
import type { Usage } from '../../model/run.js';
import type { Outcome } from '../../model/vocabulary.js';
import { bold, cyan, dim, green, magenta, plain, red, yellow, type Paint } from '../terminal/style.js';
import { oneLine } from '../terminal/text.js';
import { fit, terminalWidth, wrap } from '../terminal/width.js';

export interface Painted {
  text: string;
  paint: Paint;
}

const OUTCOMES: Record<Outcome, Painted> = {
  completed: { text: '✓', paint: green },
  error: { text: '✗', paint: red },
  running: { text: '●', paint: cyan },
  waiting: { text: '◐', paint: yellow },
  cancelled: { text: '○', paint: yellow },
  unknown: { text: '?', paint: dim },
};

const TYPE_PAINTS: Record<string, Paint> = { agent: plain, model: magenta, embedding: magenta, tool: cyan, drift: red };

export function typePaint(type: string): Paint {
  return TYPE_PAINTS[type] ?? yellow;
}

export function outcomeMark(outcome: Outcome): Painted {
  return OUTCOMES[outcome];
}

export function workMark(failed: boolean): Painted {
  return OUTCOMES[failed ? 'error' : 'completed'];
}

export function painted({ text, paint }: Painted): string {
  return paint(oneLine(text));
}

export function verdictCell(verdict: string): Painted {
  const paints: Record<string, Paint> = { allow: green, on_goal: green, deny: red, drifted: red, unknown: dim };
  return { text: verdict, paint: paints[verdict] ?? yellow };
}

/** The ! tells of drift where there is no colour. */
export function driftCell({ state, score, drifted }: RunDrift): Painted {
  if (score === undefined) return { text: state === 'pending' ? 'pending' : UNKNOWN, paint: dim };
  return { text: `${score.toFixed(2)}${drifted ? '!' : ''}`, paint: drifted ? red : plain };
}

export function issuesCell(issues: number): Painted {
  return { text: String(issues), paint: issues > 0 ? red : dim };
}

/** 1,200→85 */
export function tokenFlow(usage: Usage | undefined): string {
  if (!usage || totalTokens(usage) === undefined) return '';
  return `${formatCount(usage.inputTokens)}→${formatCount(usage.outputTokens)}`;
}

export function costIfKnown(usage: Usage | undefined): string {
  return usage?.costUsd === undefined ? '' : formatCost(usage.costUsd);
}

/** Span names often begin with their kind, which is shown beside them already. */
export function withoutKind(name: string, kind: string): string {
  return oneLine(name.startsWith(`${kind} `) ? name.slice(kind.length) : name);
}

/** The parts that are there, between dots. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** A run's figures as phrases, for a heading. */
export function runFigures(run: RunSummary): string[] {
  const { usage, drift } = run;
  const tokens = totalTokens(usage);
  return [
    formatTime(run.startMs),
    formatDuration(run.durationMs),
    tokens === undefined ? '' : `${formatCount(tokens)} tokens`,
    usage.costUsd === undefined ? '' : formatCost(usage.costUsd, run.unpricedCalls),
    run.issues === 0 ? '' : plural(run.issues, 'issue'),
    drift.score === undefined ? '' : `${drift.drifted ? 'drifted' : 'drift'} ${drift.score.toFixed(2)}`,
  ].filter(Boolean);
}

export function runHeading(run: RunSummary): string {
  const { text, paint } = outcomeMark(run.outcome);
  const outcome = paint(oneLine(run.outcome + (run.outcomeReason ? ` (${run.outcomeReason})` : '')));
  const quote = (label: string, said?: string): string[] =>
    said
      ? [wrap(fit(oneLine(said), Math.min(400, (terminalWidth() - 16) * 2)), ' '.repeat(10), `  ${dim(label)}  `)]
      : [];
  return [
    wrap(`${bold(oneLine(run.name))}  ${dim(oneLine(run.runId))}`, '  ', `${paint(text)} `),
    wrap(dotted(outcome, ...runFigures(run)), '  '),
    ...quote('goal  ', run.goal),
    ...quote('answer', run.answer),
  ].join('\n');
}

const RANDOM_ID = /^([0-9a-f]{32}|[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f-]{21})$/;

/** On a terminal, random ids are cut to a prefix that tells these runs apart. Any other id stays whole. */
export function idShortener(ids: string[]): (id: string) => string {
  if (terminalWidth() === Infinity) return (id) => id;
  const random = [...new Set(ids)].filter((id) => RANDOM_ID.test(id));
  let length = 8;
  while (new Set(random.map((id) => id.slice(0, length))).size < random.length) length += 4;
  return (id) => (RANDOM_ID.test(id) ? id.slice(0, length) : id);
}
