import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Explanation } from '../../model/why.js';
import type { Loaded } from '../api/client.js';
import { hereWith } from '../shell/url-state.js';
import { Text } from '../text/text.js';
import { useRun } from './run-view.js';
import { SpanLink } from './span-link.js';
import { ProblemList } from './why-tab.js';

const FIRST_PROBLEMS = 3;
const LINES = 2;

/** What the run was asked, what it answered, and what went wrong on the way. */
export function Brief({ why: { data: why, error } }: { why: Loaded<Explanation> }): ReactNode {
  const { goal, answer, outcome } = useRun().detail.run;
  const more = (why?.problems.length ?? 0) - FIRST_PROBLEMS;
  return (
    <dl className="facts brief">
      <dt>Goal</dt>
      <dd>
        {goal ? (
          <Text lines={LINES} plain>
            {goal}
          </Text>
        ) : (
          <span className="faint">No goal was sent, or its text has expired.</span>
        )}
      </dd>
      {(answer || goal) && (
        <>
          <dt>Answer</dt>
          <dd>
            {answer ? (
              <Text lines={LINES} plain>
                {answer}
              </Text>
            ) : (
              <span className="faint">{outcome === 'running' ? 'None yet.' : 'None.'}</span>
            )}
          </dd>
        </>
      )}
      <dt>Why</dt>
      <dd className="stack tight" aria-busy={!why && !error}>
        {why ? (
          <SpanLink spanId={why.summary.spanId} className="soft quiet">
            {why.summary.text}
          </SpanLink>
        ) : (
          <span className="faint">{error?.message}</span>
        )}
        {why && why.problems.length > 0 && <ProblemList problems={why.problems.slice(0, FIRST_PROBLEMS)} />}
        {more > 0 && (
          <Link className="link small" href={hereWith({ tab: 'why' })} replace>
            {more} more
          </Link>
        )}
      </dd>
    </dl>
  );
}
