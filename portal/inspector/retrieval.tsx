import type { ReactNode } from 'react';
import type { RetrievedDocument } from '../../model/content.js';
import type { Retrieval as Funnel } from '../../model/facts.js';
import { formatDecimal } from '../text/format.js';
import { Text } from '../text/text.js';
import { Badge } from '../ui/badge.js';
import { Figures, Section, type Fact } from '../ui/facts.js';
import { FirstOf } from '../ui/first-of.js';

const figure = (label: string, value?: number): Fact => [label, value !== undefined && formatDecimal(value)];

export function Retrieval({ funnel, documents }: { funnel?: Funnel; documents: RetrievedDocument[] }): ReactNode {
  if (!funnel && documents.length === 0) return null;
  return (
    <Section title="Retrieved">
      {funnel && (
        <Figures
          figures={[
            figure('Candidates', funnel.candidates),
            figure('Admitted', funnel.admitted),
            figure('Top score', funnel.topScore),
            figure('Threshold', funnel.threshold),
          ]}
        />
      )}
      <FirstOf items={documents} count={20}>
        {({ id, text, score, admitted }, index) => (
          <div key={index} className={admitted === false ? 'document rejected' : 'document'}>
            <div className="row">
              <Badge tone={admitted === false ? 'plain' : 'good'}>{admitted === false ? 'rejected' : 'admitted'}</Badge>
              <code className="clip">{id}</code>
              {score !== undefined && <span className="number push">{formatDecimal(score)}</span>}
            </div>
            {text && <Text lines={3}>{text}</Text>}
          </div>
        )}
      </FirstOf>
    </Section>
  );
}
