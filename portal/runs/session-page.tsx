import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunSummary, SessionDetail } from '../../model/api/runs.js';
import { formatCost, formatDuration, formatNumber, formatTime, plural } from '../../model/format.js';
import { withQuery } from '../api/client.js';
import { useList } from '../api/use-list.js';
import { runUrl, useParams } from '../shell/url-state.js';
import { Text } from '../text/text.js';
import { Badge, StateBadge } from '../ui/badge.js';
import { Figures } from '../ui/facts.js';
import { ListBody } from '../ui/list-body.js';
import { DriftMark, Problems } from './run-marks.js';
import { workFigures } from './work-figures.js';

function Turn({ run, number }: { run: RunSummary; number: number }): ReactNode {
  return (
    <li className="card turn">
      <Link href={runUrl(run)} className="row wrap" data-row-link>
        <span className="faint">Turn {number}</span>
        <strong className="clip">{run.name}</strong>
        <StateBadge state={run.outcome} />
        <Problems {...run} />
        {run.drift.drifted && <DriftMark drift={run.drift} />}
        <span className="faint small push">
          {plural(run.toolCalls, 'tool call')} · {formatDuration(run.durationMs)} ·{' '}
          {formatCost(run.usage.costUsd, run.unpricedCalls)} · {formatTime(run.startMs)}
        </span>
      </Link>
      {(run.goal || run.answer) && (
        <dl className="facts">
          <dt>Asked</dt>
          <dd>{run.goal && <Text>{run.goal}</Text>}</dd>
          <dt>Answer</dt>
          <dd className="soft">{run.answer ? <Text>{run.answer}</Text> : <span className="faint">None</span>}</dd>
        </dl>
      )}
    </li>
  );
}

export function SessionPage({ id }: { id: string }): ReactNode {
  const { tenant } = useParams();
  const list = useList<RunSummary, SessionDetail>(
    `/sessions/${encodeURIComponent(id)}`,
    { tenant },
    (reply) => reply.turns,
  );
  const session = list.first?.session;
  return (
    <ListBody list={list} empty={null}>
      {(turns) =>
        session && (
          <div className="reading stack loose">
            <title>{`${id} · Spanwake`}</title>
            <div>
              <h1 className="clip">Session {id}</h1>
              <p className="faint">
                Began {formatTime(session.startMs)}
                {session.userId && (
                  <>
                    {' · '}
                    <Link href={withQuery('/sessions', { user: session.userId })} className="link">
                      <strong>User {session.userId}</strong>
                    </Link>
                  </>
                )}
              </p>
            </div>
            <Figures figures={[['Turns', formatNumber(session.runs)], ...workFigures(session)]} />
            <div className="row wrap tight">
              {session.tools.map(({ tool, calls, failed }) => (
                <Badge key={tool} tone={failed ? 'bad' : 'plain'}>
                  {tool} × {formatNumber(calls)}
                  {failed > 0 && `, ${formatNumber(failed)} failed`}
                </Badge>
              ))}
            </div>
            <ol className="stack">
              {turns.map((run, index) => (
                <Turn key={run.runId} run={run} number={index + 1} />
              ))}
            </ol>
          </div>
        )
      }
    </ListBody>
  );
}
