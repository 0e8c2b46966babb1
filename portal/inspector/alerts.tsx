import type { ReactNode } from 'react';
import type { StepDetail } from '../../model/api/run-detail.js';
import { formatDuration } from '../../model/format.js';
import { useRun } from '../run/run-view.js';
import { formatScore, sentenceCase } from '../text/format.js';
import { Text } from '../text/text.js';
import type { Tone } from '../ui/badge.js';
import { FirstOf } from '../ui/first-of.js';

interface Alert {
  tone: Tone;
  title: string;
  text?: string;
}

/** Errors, findings, drift, retries and fallbacks: what a reader should see before anything else. */
export function Alerts({ step }: { step: StepDetail }): ReactNode {
  const { findings, incidents, drift } = useRun().detail;
  const { spanId, status, statusMessage, facts } = step;
  const isOwn = (item: { spanId: string }): boolean => item.spanId === spanId;
  const alerts: Alert[] = [];
  if (status === 'error') alerts.push({ tone: 'bad', title: facts.errorType ?? 'Error', text: statusMessage });
  const left = drift.find((check) => check.drifted && check.evidenceSpanId === spanId);
  if (left)
    alerts.push({
      tone: 'warn',
      title: `It left its goal here, with a drift score of ${formatScore(left.score)}`,
      text: left.evidence,
    });
  for (const { type, message } of findings.filter(isOwn))
    alerts.push({ tone: 'warn', title: sentenceCase(type), text: message });
  if (facts.attempt && facts.attempt > 1) alerts.push({ tone: 'plain', title: `Retry: attempt ${facts.attempt}` });
  for (const { type, rule, waitMs } of incidents.filter(isOwn)) {
    const text = [rule, waitMs !== undefined && `waited ${formatDuration(waitMs)}`].filter(Boolean).join(' · ');
    alerts.push({ tone: 'plain', title: sentenceCase(type), text });
  }
  return (
    alerts.length > 0 && (
      <div className="stack tight">
        <FirstOf items={alerts} count={8}>
          {({ tone, title, text }, index) => (
            <div key={index} className="well alert" data-tone={tone}>
              <strong className="ink">{title}</strong>
              {text && <Text lines={6} pieces={[{ text }]} />}
            </div>
          )}
        </FirstOf>
      </div>
    )
  );
}
