import type { LogEntry, RunLog } from '../../model/api/log.js';
import type { DriftCheck, Place, RunDetail, StepRow } from '../../model/api/run-detail.js';

/** What happened in a run, in the order of time. */
export function runLog({ run, steps, decisions, incidents, evaluations, findings, drift }: RunDetail): RunLog {
  const at = ({ timeMs, spanId, agent }: Omit<Place, 'step'>): Pick<LogEntry, 'offsetMs' | 'spanId' | 'agent'> => ({
    offsetMs: Math.round((timeMs - run.startMs) * 1000) / 1000,
    spanId,
    agent,
  });
  const decided = new Set(decisions.map(({ step }) => step));
  const entries: LogEntry[] = [
    ...steps.flatMap((step, index) => workEntries(step, decided.has(index))),
    ...decisions.map(({ kind, policy, tool, verdict, decidedBy, reason, waitMs, ...place }) => ({
      ...{ ...at(place), type: kind, verdict, decidedBy, detail: reason, durationMs: waitMs },
      subject: [...new Set([policy, tool])].filter(Boolean).join(' on '),
    })),
    ...incidents.map(({ type, rule, waitMs, ...place }) => ({
      ...{ ...at(place), type, durationMs: waitMs },
      subject: rule ?? steps[place.step].tool ?? steps[place.step].model ?? '',
    })),
    ...evaluations.map(({ name, score, label, ...place }) => ({
      ...{ ...at(place), type: 'evaluation', subject: name },
      detail: [label, score].filter((part) => part !== undefined).join(', ') || undefined,
    })),
    ...findings.map(({ type, message, ...place }) => ({
      ...at(place),
      type: 'finding',
      subject: type,
      detail: message,
    })),
    // Children first, so that of two that end together the inner one ends first.
    ...steps
      .filter(({ kind }) => kind === 'agent')
      .reverse()
      .map(endEntry),
  ];
  entries.sort((a, b) => a.offsetMs - b.offsetMs);
  // Drift is a verdict on finished work.
  for (const check of drift)
    if (check.drifted) entries.push({ ...at(check), offsetMs: run.durationMs, ...driftEntry(check) });
  return { run, entries };
}

function workEntries(step: StepRow, decided: boolean): LogEntry[] {
  const { kind, name, offsetMs, spanId, agent, durationMs, error, usage } = step;
  if (kind === 'agent') return [{ offsetMs, spanId, agent, type: kind, subject: 'started' }];
  const isWrapper = kind === 'other' || kind === 'run';
  // A check is told by its decision.
  const isCheck = decided && (kind === 'guardrail' || kind === 'approval');
  if ((isWrapper || isCheck) && error === undefined && !usage) return [];
  const subject = (kind === 'tool' ? step.tool : kind === 'model' || kind === 'embedding' ? step.model : name) ?? name;
  const entry = { offsetMs, spanId, agent, type: kind, subject, durationMs, usage, ...failure(error) };
  if (kind === 'tool' && step.verdict === 'deny') entry.failed = true;
  // A wrapper's failure and usage are known when it ends.
  return [isWrapper ? { ...entry, offsetMs: offsetMs + durationMs } : entry];
}

function endEntry({ offsetMs, durationMs, spanId, agent, usage, error }: StepRow): LogEntry {
  const place = { offsetMs: offsetMs + durationMs, spanId, agent };
  return { ...place, type: 'agent', subject: 'finished', durationMs, usage, ...failure(error) };
}

function failure(error: string | undefined): Pick<LogEntry, 'failed' | 'detail'> {
  return { failed: error !== undefined, detail: error || undefined };
}

function driftEntry({
  level,
  score,
  distance,
  evidence,
  source,
}: DriftCheck): Pick<LogEntry, 'type' | 'subject' | 'detail' | 'decidedBy'> {
  const figure = score === undefined ? `distance ${distance.toFixed(2)}` : `score ${score.toFixed(2)}`;
  return { type: 'drift', subject: `the ${level} left its goal (${figure})`, detail: evidence, decidedBy: source };
}
