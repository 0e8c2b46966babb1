import type { ReactNode } from 'react';
import type { Attributes, RawRecord, StepDetail } from '../../model/api/run-detail.js';
import { formatDuration } from '../../model/format.js';
import { Text } from '../text/text.js';
import { CopyButton } from '../ui/controls.js';
import { Section } from '../ui/facts.js';
import { FirstOf } from '../ui/first-of.js';

/** A longer value gets the whole width, under its key. */
const LONGEST_BESIDE_KEY = 60;

function AttributeList({ attributes }: { attributes: Attributes }): ReactNode {
  const entries = Object.entries(attributes).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  return (
    <div className="attributes mono">
      <FirstOf items={entries} count={200}>
        {([key, value]) => {
          const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
          return (
            <div key={key} className={text.length > LONGEST_BESIDE_KEY ? 'long' : undefined}>
              <span className="faint">{key}</span>
              {text.length > LONGEST_BESIDE_KEY ? (
                <Text mono lines={10}>
                  {text}
                </Text>
              ) : (
                <span className="text">{text}</span>
              )}
            </div>
          );
        }}
      </FirstOf>
    </div>
  );
}

function Record({ record, startMs }: { record: RawRecord; startMs: number }): ReactNode {
  const { signal, name, attributes, body, events, links, resource, scope } = record;
  const copy = <CopyButton text={JSON.stringify(record, null, 2)} what="as JSON" />;
  return (
    <>
      <Section title={signal === 'span' ? 'Attributes' : `Log record: ${name}`} aside={copy}>
        <AttributeList attributes={body === undefined ? attributes : { ...attributes, '(body)': body }} />
      </Section>
      <FirstOf items={events} count={30}>
        {(event, index) => (
          <Section
            key={index}
            title={`Event: ${event.name}`}
            aside={`+${formatDuration(Math.max(event.timeMs - startMs, 0))}`}
          >
            <AttributeList attributes={event.attributes} />
          </Section>
        )}
      </FirstOf>
      <FirstOf items={links} count={30}>
        {({ traceId, spanId, attributes }, index) => (
          <Section key={index} title="Link">
            <AttributeList attributes={{ trace_id: traceId, span_id: spanId, ...attributes }} />
          </Section>
        )}
      </FirstOf>
      <Section title="Resource" aside={scope}>
        <AttributeList attributes={resource} />
      </Section>
    </>
  );
}

/** A span as it was sent, after masking, then the records that were merged into it. */
export function RawRecords({ step: { records, startMs } }: { step: StepDetail }): ReactNode {
  if (records.length === 0) return <p className="faint">This step was read from the events of the span above it.</p>;
  return (
    <FirstOf items={records} count={20}>
      {(record, index) => <Record key={index} record={record} startMs={startMs} />}
    </FirstOf>
  );
}
