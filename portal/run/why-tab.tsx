import type { ReactNode } from 'react';
import type { Claim, Explanation, Problem, Share } from '../../model/why.js';
import type { Loaded } from '../api/client.js';
import { sentenceCase } from '../text/format.js';
import { WithCode } from '../text/with-code.js';
import { Badge } from '../ui/badge.js';
import { Meter, Section } from '../ui/facts.js';
import { Pending } from '../ui/notice.js';
import { SpanLink } from './span-link.js';

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  return (
    <ul className="claims">
      {problems.map(({ type, text, spanId }, index) => (
        <li key={index}>
          <SpanLink spanId={spanId}>
            <Badge tone={type === 'error' || type === 'denied' ? 'bad' : 'warn'}>{sentenceCase(type)}</Badge> {text}
          </SpanLink>
        </li>
      ))}
    </ul>
  );
}

/** `advice` is Spanwake's own words, in which backticks mark a command. The rest may quote a user. */
function Claims({ claims, advice }: { claims: (Claim & { depth?: number })[]; advice?: boolean }): ReactNode {
  return (
    <ol className="claims">
      {claims.map(({ text, spanId, depth = 0 }, index) => (
        <li key={index} style={{ marginLeft: Math.min(depth, 8) * 16 }}>
          <SpanLink spanId={spanId}>{advice ? <WithCode>{text}</WithCode> : text}</SpanLink>
        </li>
      ))}
    </ol>
  );
}

function Shares({ shares }: { shares: Share[] }): ReactNode {
  return (
    <ol className="claims">
      {shares.map(({ label, text, share = 0, spanId }, index) => (
        <li key={index}>
          <SpanLink spanId={spanId} className="share">
            <span className="clip">{label}</span>
            <Meter share={share} />
            <span className="soft">{text}</span>
          </SpanLink>
        </li>
      ))}
    </ol>
  );
}

/** `spanwake why`, with each sentence a link to the span that shows it. */
export function WhyTab({ why: { data, error } }: { why: Loaded<Explanation> }): ReactNode {
  if (!data) return <Pending error={error} />;
  const { problems, suggestions, flow, time, money } = data;
  const sections: [title: string, count: number, body: ReactNode][] = [
    ['What went wrong', problems.length, <ProblemList problems={problems} />],
    ['What to try', suggestions.length, <Claims claims={suggestions} advice />],
    ['What happened', flow.length, <Claims claims={flow} />],
    ['Where the time went', time.length, <Shares shares={time} />],
    ['Where the money went', money.length, <Shares shares={money} />],
  ];
  return (
    <div className="padded stack loose">
      {sections.map(
        ([title, count, body]) =>
          count > 0 && (
            <Section key={title} title={title}>
              {body}
            </Section>
          ),
      )}
    </div>
  );
}
