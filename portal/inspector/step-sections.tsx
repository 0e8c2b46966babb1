import type { ReactNode } from 'react';
import type { StepDetail } from '../../model/api/run-detail.js';
import { formatDuration, formatTime } from '../../model/format.js';
import type { Kind } from '../../model/vocabulary.js';
import { DecisionSummary } from '../run/decisions-tab.js';
import { useRun } from '../run/run-view.js';
import { SpanLink } from '../run/span-link.js';
import { formatDecimal, sentenceCase } from '../text/format.js';
import { Text } from '../text/text.js';
import { Facts, Section } from '../ui/facts.js';
import { FirstOf } from '../ui/first-of.js';
import { Alerts } from './alerts.js';
import { Conversation } from './conversation.js';
import { SystemPrompt, ToolsOnOffer } from './prompt.js';
import { Retrieval } from './retrieval.js';
import { UsageSection, WorkBelow } from './usage.js';

const TAKES_ARGUMENTS: Kind[] = ['tool', 'retrieval', 'memory', 'embedding'];

function TextSection({ title, text, mono }: { title: string; text?: string; mono?: boolean }): ReactNode {
  return (
    text !== undefined && (
      <Section title={title}>
        <div className="well">
          <Text lines={16} mono={mono}>
            {text}
          </Text>
        </div>
      </Section>
    )
  );
}

function argumentsTitle({ facts: { kind, memoryOperation } }: StepDetail): string {
  if (kind === 'memory') return memoryOperation === 'write' ? 'Written to memory' : 'Asked of memory';
  return kind === 'retrieval' ? 'Query' : kind === 'tool' ? 'Arguments' : 'Input';
}

/** Two instrumentations often record one call, and only one of them has its text. */
function NoMessages({ step: { spanId, facts, content } }: { step: StepDetail }): ReactNode {
  const { detail, stepOf } = useRun();
  if (facts.kind !== 'model' || content.inputMessages.length + content.outputMessages.length > 0) return null;
  const parent = detail.steps[detail.steps[stepOf(spanId) ?? 0].parent ?? -1];
  return (
    <p className="faint">
      This span has no messages.{' '}
      {parent?.kind === 'model' ? (
        <SpanLink spanId={parent.spanId} className="link">
          Open the model span around it.
        </SpanLink>
      ) : (
        'The runtime did not send them, or their text is not kept.'
      )}
    </p>
  );
}

function Details({ step }: { step: StepDetail }): ReactNode {
  const { ids } = useRun().detail;
  const { facts } = step;
  const id = (value?: string): ReactNode => value && <code>{value}</code>;
  return (
    <Section title="Details">
      <Facts
        facts={[
          ['Span name', step.name],
          ['Began', `${formatTime(step.startMs)}.${String(Math.floor(step.startMs % 1000)).padStart(3, '0')}`],
          ['Provider', facts.provider],
          ['Memory', facts.memoryOperation],
          ['Dialect', facts.source],
          ['Imported', facts.imported && 'from a file'],
          ['Incomplete', facts.incomplete && 'the sender dropped some of its attributes'],
          ['Response id', id(facts.responseId)],
          ['Tool call id', id(facts.toolCallId)],
          ['Span id', id(step.spanId)],
          ['Trace id', id(step.traceId)],
          ...Object.entries(step.step === 0 ? ids : {}).map(([name, value]): [string, ReactNode] => [
            `${sentenceCase(name)} id`,
            id(value),
          ]),
        ]}
      />
    </Section>
  );
}

/** All that is known of a span, most telling first. What it does not have is left out. */
export function StepSections({ step }: { step: StepDetail }): ReactNode {
  const { content, facts, decisions } = step;
  const events = step.records.flatMap((record) => record.events).sort((a, b) => a.timeMs - b.timeMs);
  return (
    <>
      <Alerts step={step} />
      {decisions.length > 0 && (
        <Section title="Decisions">
          <FirstOf items={decisions} count={20}>
            {(decision, index) => <DecisionSummary key={index} decision={decision} />}
          </FirstOf>
        </Section>
      )}
      <TextSection title="What it caught" text={content.matched} />
      <TextSection title="What it let through instead" text={content.rewritten} />
      <WorkBelow spanId={step.spanId} />
      <UsageSection step={step} />
      <SystemPrompt content={content} />
      <ToolsOnOffer content={content} />
      {TAKES_ARGUMENTS.includes(facts.kind) ? (
        <>
          <TextSection title={argumentsTitle(step)} text={content.arguments} />
          {content.documents.length === 0 && (
            <TextSection title="Result" text={content.result} mono={facts.kind === 'tool'} />
          )}
        </>
      ) : (
        <Conversation content={content} />
      )}
      <NoMessages step={step} />
      <Retrieval funnel={facts.retrieval} documents={content.documents} />
      {facts.evaluations && (
        <Section title="Evaluations">
          <Facts
            facts={facts.evaluations.map(({ name, score, label }) => [
              name,
              [score !== undefined && formatDecimal(score), label].filter(Boolean).join(' · '),
            ])}
          />
        </Section>
      )}
      {events.length > 0 && (
        <Section title="Events">
          <div>
            <FirstOf items={events} count={10}>
              {({ name, timeMs }, index) => (
                <p key={index} className="row">
                  <span className="clip">{name}</span>
                  <span className="faint number push">+{formatDuration(Math.max(timeMs - step.startMs, 0))}</span>
                </p>
              )}
            </FirstOf>
          </div>
        </Section>
      )}
      <Details step={step} />
    </>
  );
}
