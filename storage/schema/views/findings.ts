import type { View } from '../view.js';
import { DRIFT_VIEW } from './drift.js';
import { AT, RUN_CONTEXT } from './run-parts.js';
import { LIVE_LISTS } from './runs.js';

const RUN = 'tenant service environment run_id name start_time version session_id user_id imported'.split(' ');
const RUN_COLUMNS = RUN.map((column) => `t.${column} AS ${column}`).join(', ');

/**
 * Drift is scored after the other rules have run. One breach shows in the run's score, in a turn's, and perhaps in the
 * runtime's own, so a run gets one finding: for the worst turn, by Spanwake's score where there is one.
 */
const DRIFT_FINDINGS = `SELECT ${RUN.join(', ')}, worst.1, worst.2, worst.3, 'drift',
    concat(
      if(worst.3 = '', 'The run', worst.3), ' drifted from its goal: ',
      if(worst.4 = 'spanwake', 'a score of ', concat(worst.4, ' measured a distance of ')),
      toDecimalString(worst.5, 2),
      ifNull(concat(', above the threshold of ', toDecimalString(worst.6, 2)), ''), '.')
  FROM (
    SELECT ${RUN_COLUMNS},
      argMax(
        (if(t.evidence_span_id = '', t.span_id, t.evidence_span_id), t.time, t.agent, t.source,
          coalesce(t.score, t.distance, 0), t.threshold),
        (t.source = 'spanwake', t.level = 'turn', coalesce(t.score, t.distance, 0), t.time, t.span_id)
      ) AS worst
    FROM ${DRIFT_VIEW.from}
    WHERE t.drifted
    GROUP BY ${RUN.join(', ')}
  )`;

export const FINDINGS_VIEW: View = {
  name: 'findings',
  comment: 'One row per detected problem. A run that drifted has one of type `drift`.',
  columns: [
    ...RUN_CONTEXT,
    ...AT,
    ['type', 'String', 'The rule that found it'],
    ['message', 'String', 'What was found'],
  ],
  from: `(
  SELECT ${RUN_COLUMNS},
    x.span_id AS span_id, x.time AS time, x.agent AS agent, x.type AS type, x.message AS message
  FROM run_rows AS t FINAL
  ARRAY JOIN t.finding AS x
  WHERE ${LIVE_LISTS}
  UNION ALL
  ${DRIFT_FINDINGS}
) AS t`,
};
