import { Lightbulb, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDrift } from '../../model/api/runs.js';
import { plural, UNKNOWN } from '../../model/format.js';
import { formatScore } from '../text/format.js';
import { Badge, DriftBadge } from '../ui/badge.js';

export function Problems({ issues, findings = 0 }: { issues: number; findings?: number }): ReactNode {
  return (
    <span className="row tight">
      {issues > 0 && (
        <Badge tone="bad" icon={TriangleAlert} title="Failed gates, denied tool calls and errors">
          {plural(issues, 'issue')}
        </Badge>
      )}
      {findings > 0 && (
        <Badge tone="warn" icon={Lightbulb}>
          {plural(findings, 'finding')}
        </Badge>
      )}
    </span>
  );
}

export function DriftMark({ drift: { state, score, drifted } }: { drift: RunDrift }): ReactNode {
  if (drifted) return <DriftBadge drifted>{score === undefined ? 'drifted' : formatScore(score)}</DriftBadge>;
  return (
    <span className="faint" title={state === 'no_text' ? 'There is no text to score' : undefined}>
      {{ scored: formatScore(score), pending: 'pending', no_text: UNKNOWN }[state]}
    </span>
  );
}
